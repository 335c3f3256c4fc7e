import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { packageInto } from './code-server';

/** All the editor tests install one VSIX. */
export default function setUp({ provide }) {
  const folder = mkdtempSync(path.join(tmpdir(), 'misnomer-vsix-'));
  provide('vsix', packageInto(folder));
  return () => rmSync(folder, { recursive: true });
}
