// Writes the VSIX for this platform, to the path given or beside package.json.
import { execFileSync } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { createVSIX } from '@vscode/vsce';

const root = path.join(import.meta.dirname, '..');
const { name, version } = JSON.parse(readFileSync(path.join(root, 'package.json'), 'utf8'));
// ONNX Runtime is native code, so each platform has its own package.
const target = `${process.platform}-${process.arch}`;
export const vsix = path.resolve(process.argv[2] ?? path.join(root, `${name}-${target}-${version}.vsix`));

execFileSync(process.execPath, [path.join(root, 'scripts', 'build.mjs'), '--minify'], { stdio: 'inherit' });
await createVSIX({
  cwd: root,
  packagePath: vsix,
  target,
  dependencies: false,
  allowMissingRepository: true,
  rewriteRelativeLinks: false,
});
console.log(`${vsix}: ${(statSync(vsix).size / 1e6).toFixed(1)} MB`);
