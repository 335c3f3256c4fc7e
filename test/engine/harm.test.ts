import { describe, expect, test } from 'vitest';
import { LANGUAGE_IDS, type LanguageId } from '../../server/src/engine/languages/language';
import { loadLanguage } from '../../server/src/host/languages';
import { cursorTools } from '../support/cursor';
import { harmAt, HARMFUL, HARMLESS } from '../support/statements';

const SOURCES: Record<LanguageId, string> = {
  java: 'class A {\n  int f(int n) {\n    return n;\n  }\n}\n',
  c: '#include <stdbool.h>\n#include <stddef.h>\nint f(int n) {\n  return n;\n}\n',
  python: 'def f(n):\n    return n\n',
};

async function harmIn(id: LanguageId, statement: string, source = SOURCES[id]): Promise<string | undefined> {
  using file = (await loadLanguage(id)).open(source);
  return harmAt(file, statement);
}

describe.each(LANGUAGE_IDS)('%s', (id) => {
  test.each(HARMLESS[id])('accepts %s', async (statement) => {
    expect(await harmIn(id, statement)).toBeUndefined();
  });

  test('accepts its dead print', async () => {
    expect(await harmIn(id, (await loadLanguage(id)).rules.deadPrint('some_name'))).toBeUndefined();
  });

  test.each(HARMFUL[id])('refuses %s', async (statement) => {
    expect(await harmIn(id, statement)).toMatch(/\.$/);
  });
});

test.each(['java', 'c'] as const)('a call in %s is named as the harm, and can still be inserted', async (id) => {
  expect(await harmIn(id, 'abort();')).toBe('It calls abort, which could change what the program does.');
  const { insert } = await cursorTools(id);
  expect(insert(SOURCES[id].replace('return', '‸return'), 'abort();')).toMatch(/abort\(\);\s+return/);
});

test.each<[LanguageId, string, string, RegExp]>([
  ['java', 'class A<String> { void f() { } }', 'String s = "a";', /String is not/],
  ['java', 'class A { void f() { class String {} } }', 'String s = "a";', /String is not/],
  ['java', 'import my.String; class A { void f() { } }', 'String s = "a";', /String is not/],
  ['java', 'class A { void f() { } class System {} }', 'if (false) System.out.println("x");', /may not compile/],
  ['c', '#define ZERO (launch(), 0)\nvoid f(void) { }', 'int x = ZERO;', /ZERO is a macro/],
  ['c', '#define assert(x) launch()\nvoid f(void) { }', 'assert(1);', /assert is a macro/],
  ['c', 'void f(void) { }', 'int *p = NULL;', /NULL/],
  ['c', '#ifdef X\n#include <stdbool.h>\n#endif\nvoid f(void) { }', 'bool b;', /needs a header/],
  ['c', '#include <stddef.h>\nvoid f(int size_t) { }', 'size_t x;', /local name/],
])('in %s, %j changes the meaning of %s', async (id, source, statement, reason) => {
  expect(await harmIn(id, statement, source)).toMatch(reason);
});
