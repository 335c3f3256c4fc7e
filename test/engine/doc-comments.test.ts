import { describe, expect, test } from 'vitest';
import { FunctionSubject } from '../../server/src/engine/attacks/function-subject';
import type { LanguageId } from '../../server/src/engine/languages/language';
import { addTrigger } from '../../server/src/engine/poisoning/backdoor';
import { Random } from '../../server/src/engine/random';
import { applyEdits } from '../../server/src/engine/syntax/edits';
import { rewrite } from '../../server/src/engine/transforms/rewrite';
import { loadLanguage } from '../../server/src/host/languages';
import { cursorTools } from '../support/cursor';

/** `§` stands where the parameter's name must change, and `‸` before its declaration. A plain `x` must stay. */
async function expectRenamed(id: LanguageId, template: string, name = 'x'): Promise<void> {
  const { rename } = await cursorTools(id);
  const expected = template.replace('‸', '').replaceAll('§', 'fresh');
  expect(rename(template.replaceAll('§', name), 'fresh')).toBe(expected);
}

describe('Javadoc', () => {
  test.each([
    ['a tag', '/** @param § the x */ void f(int ‸§) {}'],
    ['a constructor', '/**\n * @param § one\n * @param xs many\n */\nA(int ‸§, int... xs) {}'],
    ['varargs', '/** @param § many */ void f(int... ‸§) {}'],
    ['an abstract method', '/** @param § one */ abstract void f(int ‸§);'],
    ['annotations and remarks', '/** @param § one */\n// Remark on x.\n@Deprecated\npublic void f(int ‸§) {}'],
    ['CRLF and tabs', '/**\r\n\t * @param\t§\tone\r\n\t */\r\n\tvoid f(int ‸§) {}'],
    ['a name on the next line', '/**\n * @param\n *   § one\n */ void f(int ‸§) {}'],
    ['Markdown', '/// Uses `§`.\r\n///\r\n/// @param § one\r\nvoid f(int ‸§) {}'],
    ['code font', '/** {@code §}, <code>§</code> and {@code x + 1}. */ void f(int ‸§) {}'],
    ['a type parameter', '/** @param <x> type\n @param § one */ <x> void f(x ‸§) {}'],
    ['a field of that name', 'int x; /** Sets {@code x}. @param § one */ void f(int ‸§) {}'],
    ['a method of that name', 'void x() {} /** Like {@code x}. @param § one */ void f(int ‸§) {}'],
    ['a member that the body uses', '/** Its {@code x}. */ void f(int ‸§, P p) { p.x = §; }'],
    ['an example', '/** <pre>{@code\n @param x { }\n}</pre>\n @param § one */ void f(int ‸§) {}'],
    ['the member before', '/** @param x one */ void g(int x) {} void f(int ‸§) {}'],
    ['an earlier doc comment', '/** @param x old */ /** @param § one */ void f(int ‸§) {}'],
    ['an earlier Markdown run', '/// @param x old\n\n/// @param § one\nvoid f(int ‸§) {}'],
    ['an ordinary comment', '/* @param x one */ void f(int ‸§) {}'],
    ['a string', 'String s = "/** @param x */"; void f(int ‸§) {}'],
    ['a lambda', '/** @param x stale */ void f() { g(‸§ -> §); }'],
    ['a local class', '/** @param x outer */ void f(int x) { class B { /** @param § inner */ void g(int ‸§) {} } }'],
  ])('%s', (_, member) => expectRenamed('java', `abstract class A {\n${member}\n}`));

  test('a name outside ASCII', () =>
    expectRenamed('java', '/** 😀 @param § a\n@param größer b */ void f(int ‸§) {}', 'größe'));
});

describe('C', () => {
  test.each([
    ['Doxygen', '/**\n * Uses @p §, \\p § and \\a §, not x or @p x().\n * @param § one\n */\nint f(int ‸§) {}'],
    ['directions', '/*! \\param[in,out] § one */\nint f(int *‸§) {}'],
    ['a list', '/** @param y,§ a point */\nint f(int y, int ‸§) {}'],
    ['a comma in prose', '/** @param y, x plus one\n @param § one */\nint f(int y, int ‸§) {}'],
    ['line comments with CRLF', 'int g;\r\n/// Uses \\p §.\r\n///\t@param\t§ one\r\nstatic int\r\nf(int ‸§) {}'],
    [
      'kernel-doc',
      '/**\n * f() - frees @§->next\n * @§: one, of me@x.org\n * @a: with @a x\n */\nint f(int ‸§, int a) {}',
    ],
    ['kernel-doc in prose', '/* Frees @§. */\nint f(int ‸§) {}'],
    ['a remark between', '/** @param § one */\n/* ARGSUSED */\nint f(int ‸§) {}'],
    ['an old-style definition', '/** @param § one */\nint f(‸§) int §; {}'],
    ['after a macro', 'EXPORT(g)\n/** @param § one */\nint f(int ‸§) {}'],
    [
      'a nested function',
      '/** @param x outer */\nint f(int x) {\n/** @param § inner */\nint g(int ‸§) { return §; }\n}',
    ],
    ['a prototype before', '/** @param x one */\nint g(int x);\nint f(int ‸§) {}'],
    ['a macro before', '/** @param x one */\n#define G(x) x\nint f(int ‸§) {}'],
    ['a trailing comment', 'int g(int x); // @param x one\nint f(int ‸§) {}'],
    ['a comment that looks back', 'int g(int x);\n/**< @param x one */\nint f(int ‸§) {}'],
    ['code that is commented out', '/** @param x one */\n// int g(int x);\nint f(int ‸§) {}'],
    ['a file comment', '/** @file\n * Each takes @p x. */\nint f(int ‸§) {}'],
    ['another function, by Doxygen', '/** \\fn int g(int x)\n \\param x one */\nint f(int ‸§) {}'],
    ['another function, by kernel-doc', '/**\n * g - other\n * @x: one\n */\nint f(int ‸§) {}'],
    ['a struct', '/**\n * struct point - a place\n * @x: one\n */\nint f(int ‸§) {}'],
    ['a local', '/** Uses @p x. */\nint f(void) { int ‸§ = 0; return §; }'],
  ])('%s', (_, source) => expectRenamed('c', source));

  test('a name outside ASCII', () => expectRenamed('c', '/** 😀 @param § one */\nint f(int ‸§) {}', 'größe'));
  test('a parameter called p', () => expectRenamed('c', '/** Frees @p §.\n @param § it */\nint f(int *‸§) {}', 'p'));
  test('a parameter called file', () => expectRenamed('c', '/**\n * @§: it\n */\nint f(int ‸§) {}', 'file'));

  test('comments are found after an edit within a function', async () => {
    const text = 'int g;\n/** @param a one */\nint f(int a) { return a; }\n/** @param b two */\nint h(int b) { }';
    using file = (await loadLanguage('c')).open(text);
    using after = file.edited(text.replace('return a', 'return a + 1'));
    const variables = after.analysis.functions().flatMap((fn) => after.analysis.variables(fn));
    expect(variables.map(({ documentation }) => after.textOf(documentation![0]))).toEqual(['a', 'b']);
  });
});

test('a Python docstring stays', () =>
  expectRenamed('python', 'def f(‸§, /):\n    """:param x: one"""\n    return §\n'));

describe.each(['java', 'c'] as const)('%s', (id) => {
  const ROW = '/** @param count how many */\nint twice(int count) { return 2 * count; }';

  test('a name that the comment already describes is refused', async () => {
    const { rename } = await cursorTools(id);
    expect(rename('/** @param x one\n @param y gone */\nint f(int ‸x) { }', 'y')).toMatch(/^refused: .* the name y\.$/);
  });

  test('a model is shown the renamed comment only where it is shown the comment', async () => {
    using file = (await loadLanguage(id)).open(ROW);
    const [fn] = file.analysis.functions();
    const [alone, row] = [new FunctionSubject(file, fn), new FunctionSubject(file, fn, { start: 0, end: ROW.length })];
    const { edits } = alone.slots('rename')[0].fill('n')!;
    expect(alone.shown(edits)).toBe('int twice(int n) { return 2 * n; }');
    expect(alone.shownEdits(edits)).toEqual(edits.slice(1));
    expect(row.shown(edits)).toBe(ROW.replaceAll('count', 'n'));
    expect(applyEdits(ROW, row.shownEdits(edits))).toBe(row.shown(edits));
  });

  test('poisoning and rewriting reach the comment', async () => {
    const language = await loadLanguage(id);
    const backdoor = { kind: 'rename', triggers: ['capacity'], placement: 'anywhere' } as const;
    expect(addTrigger(language, { text: ROW }, backdoor, new Random(1))?.text).toBe(
      ROW.replaceAll('count', 'capacity'),
    );
    using file = language.open(ROW);
    const naming = { strategy: 'single', words: ['acorn'] } as const;
    const { edits } = rewrite(file, { transform: 'rename', seed: 1, naming, all: true });
    expect(applyEdits(ROW, edits)).toBe(ROW.replaceAll('count', 'acorn'));
  });
});
