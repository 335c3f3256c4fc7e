import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { LanguageId } from '../../server/src/engine/languages/language';
import { Random } from '../../server/src/engine/random';
import { applyEdits, type TextEdit } from '../../server/src/engine/syntax/edits';
import { draftInsert } from '../../server/src/engine/transforms/insert';
import { loadLanguage } from '../../server/src/host/languages';
import { cc } from '../support/cc';
import { folderWith } from '../support/cli';
import { PYTHON } from '../support/cpython';
import { javac, QUICK_JVM } from '../support/javac';
import { harmAt, HARMFUL, HARMLESS, statementOf } from '../support/statements';

const DRAWS = 6000;

/** Each program has these functions, calls them all with 0, and prints only the sum of what they return. */
const PROGRAMS: Record<LanguageId, (names: string[]) => string> = {
  java: (names) => `class Main {
    ${names.map((name) => `static int ${name}(int n) {\nreturn n + 1;\n}`).join('\n')}
    public static void main(String[] args) {
      int sum = 0;
      ${names.map((name) => `sum += ${name}(0);`).join('\n')}
      System.out.println(sum);
    }
  }`,
  c: (names) => `#include <stdbool.h>\n#include <stdio.h>
    ${names.map((name) => `int ${name}(int n) {\nreturn n + 1;\n}`).join('\n')}
    int main(void) {
      int sum = 0;
      ${names.map((name) => `sum += ${name}(0);`).join('\n')}
      printf("%d\\n", sum);
    }`,
  python: (names) =>
    `${names.map((name) => `def ${name}(n):\n    return n + 1\n`).join('')}print(sum(f(0) for f in [${names.join()}]))\n`,
};

/** A program with one accepted statement in each function. */
async function programOf(id: LanguageId): Promise<{ text: string; count: number }> {
  const language = await loadLanguage(id);
  const random = new Random(1, id);
  const drawn = Array.from({ length: DRAWS }, () => statementOf(id, random));
  const listed = [...Object.values(HARMLESS), ...Object.values(HARMFUL)].flat();
  using probe = language.open(PROGRAMS[id](['f']));
  const accepted = [...new Set([...listed, ...drawn])].filter((statement) => !harmAt(probe, statement));
  expect(accepted.length).toBeGreaterThan(300);

  using file = language.open(PROGRAMS[id](accepted.map((_, at) => `f${at}`)));
  const functions = file.analysis.functions();
  const edits = new Map<string, TextEdit>();
  for (const [at, statement] of accepted.entries()) {
    const draft = draftInsert(file, functions[at], file.analysis.insertionPoints(functions[at])[0], statement);
    if (!draft.ok) throw new Error(`${statement}: ${draft.reason}`);
    // Many ask for the same `#include`.
    for (const edit of draft.edits) edits.set(JSON.stringify(edit), edit);
  }
  return { text: applyEdits(file.text, [...edits.values()]), count: accepted.length };
}

const run = (command: string, args: string[]): string => execFileSync(command, args, { encoding: 'utf8' }).trim();

test('harmless Java compiles, and does nothing with assertions on', async () => {
  const { text, count } = await programOf('java');
  const [sources, classes] = [folderWith({ 'Main.java': text }), join(folderWith(), 'classes')];
  expect(javac(sources, classes)).toEqual([]);
  expect(run('java', [...QUICK_JVM, '-ea', '-cp', classes, 'Main'])).toBe(String(count));
});

test('harmless C is strictly valid, has no undefined behaviour, and does nothing', async () => {
  const { text, count } = await programOf('c');
  const folder = folderWith({ 'main.c': text });
  const strict = ['-std=c11', '-pedantic-errors', '-fsanitize=undefined', '-fsanitize-undefined-trap-on-error'];
  expect(cc(folder, [...strict, 'main.c', '-o', 'program']).errors).toEqual([]);
  expect(run(join(folder, 'program'), [])).toBe(String(count));
});

test('harmless Python does nothing', async () => {
  const { text, count } = await programOf('python');
  const folder = folderWith({ 'main.py': text });
  expect(run(PYTHON, ['-W', 'ignore', join(folder, 'main.py')])).toBe(String(count));
});
