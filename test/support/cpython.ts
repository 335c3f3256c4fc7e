import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Set PYTHON to judge with another CPython. Bytecode is compared best on 3.11: later ones inline comprehensions. */
export const PYTHON = process.env.PYTHON ?? 'python3';

/** Statements to insert, in which NAME stands for a name from the code. */
export const TEMPLATES = ['NAME = 1', 'import os as NAME', 'for NAME in (): pass', 'if False: print(NAME)'];

/**
 * Has CPython compile each file of both folders, and gives what is wrong with those of `after`. With `same`, they must
 * have the same bytecode up to the names of variables. Files that don't compile in `before` are left out.
 */
export function compareWithCPython(before: string, after: string, same: boolean) {
  const names = readdirSync(before, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.py'));
  const input = JSON.stringify(names.map((name) => ({ before: join(before, name), after: join(after, name), same })));
  const script = fileURLToPath(new URL('same-bytecode.py', import.meta.url));
  const verdicts: string[] = JSON.parse(execFileSync(PYTHON, [script], { input, encoding: 'utf8' }));
  return {
    passed: verdicts.filter((verdict) => verdict === 'passed').length,
    leftOut: verdicts.filter((verdict) => verdict === 'left out').length,
    faults: verdicts.flatMap((verdict, at) => (/^(passed|left out)$/.test(verdict) ? [] : `${names[at]}: ${verdict}`)),
  };
}
