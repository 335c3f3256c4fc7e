import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished } from 'vitest';

export const CLI = path.join(import.meta.dirname, '../../dist/cli.js');
const NODE = process.env.MISNOMER_NODE ?? process.execPath;

/** Runs the built command line. A stack trace fails the test, whatever else it expects. */
export function misnomer(args: (string | number)[], options: { cwd?: string; env?: NodeJS.ProcessEnv } = {}) {
  const { status, stdout, stderr } = spawnSync(NODE, [CLI, ...args.map(String)], {
    cwd: options.cwd,
    env: { ...process.env, ...options.env },
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  expect(stderr).not.toMatch(/has a bug|^\s+at .+:\d+:\d+/m);
  return { status, stdout, stderr };
}

/** The stdout of a run that must succeed. */
export function outputOf(...run: Parameters<typeof misnomer>): string {
  const { status, stdout, stderr } = misnomer(...run);
  expect(status, stderr).toBe(0);
  return stdout;
}

export function parseJsonLines(text: string) {
  return text.split('\n').flatMap((line) => (line.trim() ? [JSON.parse(line)] : []));
}

export function toJsonLines(rows: unknown[]): string {
  return rows.map((row) => `${JSON.stringify(row)}\n`).join('');
}

/** A folder that holds these files until the current test ends. Its name has a space, as users' paths do. */
export function folderWith(files: Record<string, string | Uint8Array> = {}): string {
  const folder = mkdtempSync(path.join(tmpdir(), 'misnomer test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), contents);
  }
  return folder;
}
