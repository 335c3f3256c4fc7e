import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { RESTRUCTURINGS } from '../../server/src/engine/languages/language';
import { loadLanguage } from '../../server/src/host/languages';
import { assemble, C_TEMPLATES, cc, sourcesIn } from '../support/cc';
import { folderWith, misnomer } from '../support/cli';
import { ROOT } from '../support/data';
import { differingClasses, JAVA_TEMPLATES, javac, QUICK_JVM } from '../support/javac';
import { rewriteProject } from '../support/oracle';

const casesOf = (language: string) => join(ROOT, 'test', 'cases', language);

const FLAG = `public class Flag {
  public static void main(String[] args) {
    boolean odd = false;
    for (int i = 0; i < 3; i++) odd = !odd;
    System.out.println(odd);
  }
}`;

test('javac accepts every Java transform, renames keep the bytecode, and the programs print the same', async () => {
  const [java, work, programs] = [await loadLanguage('java'), folderWith(), folderWith({ 'Flag.java': FLAG })];
  cpSync(casesOf('java'), programs, { recursive: true });
  const outputs = (classes: string) =>
    readdirSync(programs).map((name) =>
      execFileSync('java', [...QUICK_JVM, '-cp', classes, name.replace('.java', '')], { encoding: 'utf8' }),
    );
  expect(javac(programs, join(work, 'original'))).toEqual([]);
  let from = programs;
  for (const transform of ['rename', ...RESTRUCTURINGS.toReversed(), 'insert'] as const) {
    const to = join(work, transform);
    const rounds = transform === 'try-catch' ? 1 : 4;
    expect(
      rewriteProject(java, from, to, transform, { rounds, templates: JAVA_TEMPLATES }).applied,
      transform,
    ).toBeGreaterThan(0);
    expect(javac(to, `${to}-classes`)).toEqual([]);
    from = to;
  }
  expect(differingClasses(join(work, 'original'), join(work, 'rename-classes')).differing).toEqual([]);
  expect(outputs(`${from}-classes`)).toEqual(outputs(join(work, 'original')));
});

const MACRO_STATEMENT =
  '#define STEP n++;\nint main(void) {\n  int n = 0;\n  int m = 2;\n  while (n < m) { STEP; }\n  for (; n < 5;) n++;\n  return n != 5;\n}\n';

test.each(['rename', 'insert', 'loop-exchange', 'permute-statements'] as const)(
  'C programs print the same after %s',
  async (transform) => {
    const [original, rewritten] = [folderWith({ 'step.c': MACRO_STATEMENT }), folderWith()];
    cpSync(casesOf('c'), original, { recursive: true });
    const { applied } = rewriteProject(await loadLanguage('c'), original, rewritten, transform, {
      rounds: 3,
      templates: C_TEMPLATES,
    });
    expect(applied).toBeGreaterThan(1);
    const outputOf = (folder: string, name: string) => {
      expect(cc(folder, [name, '-o', 'program']).errors).toEqual([]);
      return execFileSync(join(folder, 'program'), { encoding: 'utf8' });
    };
    for (const name of sourcesIn(original)) {
      expect(outputOf(rewritten, name)).toBe(outputOf(original, name));
      if (transform === 'rename') expect(assemble(rewritten, name)).toEqual(assemble(original, name));
    }
  },
);

test('rewrite --verify tells what compiles from what never did', () => {
  const cwd = folderWith({
    'in/good.c': MACRO_STATEMENT,
    'in/needy.c': '#include "absent.h"\nint f(int n) { return n; }\n',
  });
  const { stdout } = misnomer(['rewrite', 'in', '--transform', 'dead-code', '--out', 'out', '--verify', '--json'], {
    cwd,
  });
  expect(JSON.parse(stdout)).toMatchObject({ verified: 1, failed: [], unverified: [{ file: join('in', 'needy.c') }] });
});
