import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { RESTRUCTURINGS } from '../../server/src/engine/languages/language';
import { loadLanguage } from '../../server/src/host/languages';
import { compareWithCPython, PYTHON, TEMPLATES } from '../support/cpython';
import { rewriteProject } from '../support/oracle';

const language = await loadLanguage('python');
const work = mkdtempSync(join(tmpdir(), 'oracle-python-'));
afterAll(() => rmSync(work, { recursive: true }));

const original = join(work, 'original');
for (const folder of ['../cases/python', 'programs/python']) {
  cpSync(new URL(folder, import.meta.url), original, { recursive: true });
}
const programs = readdirSync(original);
const outputs = (folder: string) =>
  programs.map((name) => execFileSync(PYTHON, [join(folder, name)], { encoding: 'utf8' }));
const expected = outputs(original);

test.each([
  ...[1, 2].flatMap((seed) => (['rename', 'insert'] as const).map((transform) => ({ transform, seed }))),
  ...RESTRUCTURINGS.map((transform) => ({ transform, seed: 1 })),
])('$transform keeps what the programs print, with seed $seed', ({ transform, seed }) => {
  const rewritten = join(work, `${transform}-${seed}`);
  const rounds = transform === 'rename' || transform === 'insert' ? 10 : 3;
  const tally = rewriteProject(language, original, rewritten, transform, { seed, rounds, templates: TEMPLATES });
  expect(tally.applied).toBeGreaterThan(5);
  expect(tally.unconfirmed).toBe(0);
  const verdict = compareWithCPython(original, rewritten, transform === 'rename');
  expect(verdict).toEqual({ passed: programs.length, leftOut: 0, faults: [] });
  expect(outputs(rewritten)).toEqual(expected);
});

test.each([
  ['two locals merged', 'def f(a, b): return a', 'def f(a, b): return b'],
  ['a global captured', 'def f(a): return b', 'def f(b): return b'],
  ['two cells swapped', 'def f(a, b): return lambda: a - b', 'def f(b, a): return lambda: a - b'],
  ['a printed name', 'def f(a): return f"{a=}"', 'def f(b): return f"{b=}"'],
  ['a syntax error', 'def f(a, b): pass', 'def f(a, a): pass'],
])('the comparison finds %s', (name, ...texts) => {
  const [before, after] = texts.map((text, index) => {
    const folder = join(work, `${name} ${index}`);
    mkdirSync(folder);
    writeFileSync(join(folder, 'f.py'), text);
    return folder;
  });
  expect(compareWithCPython(before, after, true).faults).toHaveLength(1);
});
