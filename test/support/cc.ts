import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Inserted with names taken from the code: a variable, a type, a constant, and a loop's own variable. */
export const C_TEMPLATES = [
  'int NAME = 1;',
  'struct { char c; } NAME;',
  'typedef char NAME;',
  'enum { NAME };',
  'for (int NAME = 0; NAME < 2; NAME++) continue;',
];

/** Holds an <assert.h> that doesn't spell its argument, which is the one text that a rename may change. */
const QUIET_ASSERT = fileURLToPath(new URL('quiet-assert', import.meta.url));

/** Warnings that would be the only sign of a missing `#include`, or of a name that has come to mean something else. */
const STRICT = ['implicit-function-declaration', 'int-conversion', 'incompatible-pointer-types'];

/** Runs the compiler in a project's folder, with the flags of its compile_flags.txt, one a line, as clangd reads it. */
export function cc(folder: string, args: string[]): { output: string; errors: string[] } {
  const list = join(folder, 'compile_flags.txt');
  const own = existsSync(list) ? readFileSync(list, 'utf8').split('\n').filter(Boolean) : [];
  const flags = ['-isystem', QUIET_ASSERT, ...STRICT.map((name) => `-Werror=${name}`), ...own];
  const { status, stdout, stderr, error } = spawnSync(process.env.CC ?? 'cc', [...flags, ...args], {
    cwd: folder,
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  if (error) throw new Error(`Install GCC or Clang, so that cc is on the PATH. ${error.message}`);
  return { output: stdout, errors: status === 0 ? [] : (stderr.match(/^.*error: .*\n.*/gm) ?? [stderr]) };
}

export const sourcesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.c'))
    .sort();

/** A file's unoptimised assembly, data and strings included. GCC calls a static local `name.1`; that name is cut. */
export function assemble(folder: string, name: string): { output: string; errors: string[] } {
  const { output, errors } = cc(folder, ['-S', '-O0', '-o', '-', name]);
  return { output: output.replace(/("(?:\\.|[^"\\\n])*")|(?<![\w.])[A-Za-z_]\w*(?=\.\d)/g, '$1'), errors };
}
