import { describe, expect, test } from 'vitest';
import { cursorTools } from '../support/cursor';

const { insert, points, rewrites } = await cursorTools('python');
const def = (body: string) => `def f(p):\n${body.replace(/^/gm, '    ')}\n`;

describe('insertion points', () => {
  test.each([
    '"doc"\n‸a = 1; b = 2\n‸"text"',
    '# note\n("doc" "string")\n‸pass',
    '‸if p: a = 1\nelse: \\\n  a = 2\n‸b = 1 # \\\n‸c = 1; \\\nd = 1',
    '‸return\na = 1',
    '‸if p:\n  ‸return\nelif q:\n  ‸raise E\nelse:\n  ‸assert False\na = 1',
    '‸if False:\n  a = 1\n‸if 1:\n  ‸a = 1\nelse:\n  a = 2',
    '‸while True:\n  ‸for a in p:\n    ‸break\na = 1',
    '‸while True:\n  ‸for a in p:\n    ‸continue\n    a = 1\n  else:\n    ‸break\n‸a = 1',
    '‸try:\n  ‸return\nexcept E:\n  ‸pass\nelse:\n  a = 1\n‸try:\n  ‸pass\nfinally:\n  ‸return\na = 1',
    '‸with p:\n  ‸raise E\n‸with p:\n  ‸return\na = 1',
    '‸match p:\n  case 1:\n    ‸return\n  case _:\n    ‸return\na = 1',
    '‸@d\nclass A:\n  a = 1\n  def g(self):\n    ‸pass',
    '‸a = 1\nb = c +* 2 $\nreturn a',
  ])('%j', (body) => expect(points(def(body))).toBe(def(body)));

  test('a one-line function has none', () => expect(insert('def f(): ‸return 1', 'pass')).toMatch(/shares its line/));

  test('tabs and CRLF are kept', () => {
    expect(insert('def f():\r\n\tif a:\r\n‸\t\tb()', 'if False:\n    c()')).toBe(
      'def f():\r\n\tif a:\r\n\t\tif False:\r\n\t\t    c()\r\n\t\tb()',
    );
  });
});

describe('a statement', () => {
  const around = (statement: string) => def(`a = 1\nif p: late = 1\n${statement}global g\nreturn len(a)`);

  test.each([
    'capacity = 5333',
    'assert -15<=0',
    'if False: print("x")',
    'if False: print(unknown, late)',
    'print(a, p, f)',
    'b: int = [a for a in range(2)]',
    'import os',
    'for i in range(0): break',
    'def unused(a): return a',
    'try:\n  pass\nexcept ValueError:\n  pass',
  ])('%j is admitted', (statement) => expect(insert(around('‸'), statement)).toBe(around(statement + '\n')));

  test.each([
    ['a = 2', /already/],
    ['print(a := 2)', /already/],
    ['for p in []: pass', /already/],
    ['import len', /hide/],
    ['if False: len = 1', /hide/],
    ['g = 1', /global/],
    ['print(g)', /before its global/],
    ['global z', /refer to/],
    ['from os import *', /refer to/],
    ['p.size = 1', /change a value/],
    ['b, p[0] = 1, 2', /change a value/],
    ['type(p).size = 1', /change a value/],
    ['a += 1', /change a value/],
    ['del a', /change a value/],
    ['return', /what runs next/],
    ['if p: raise ValueError', /what runs next/],
    ['for i in []: pass\nelse: break', /what runs next/],
    ['if False: yield', /kind of function/],
    ['await p', /kind of function/],
    ['assert False', /always fails/],
    ['while True: pass', /never end/],
    ['print(late)', /no value/],
    ['b = b', /no value/],
    ['print(unknown)', /not defined/],
  ])('%j is refused', (statement, reason) => expect(insert(around('‸'), statement)).toMatch(reason));

  test.each([
    ...['', '# note', 'b = 1; c = 2', 'b = (', 'int b = 1;', 'print "x"', 'b := 1', 'if p:', 'b = 017', 'b = 1 \\'],
    ...['try: pass', 'print(end="", 1)', 'b = *p', 'b = "\\x1"', 'lambda b, b: 0', 'if p:\n    pass\n  pass'],
  ])('%j is not Python', (statement) => expect(insert(around('‸'), statement)).toMatch(/not one Python 3 statement/));

  test('does not become the docstring', () => expect(insert(def('‸pass'), '"text"')).toMatch(/docstring/));
  test('adds no name that locals() shows', () => expect(insert(def('‸g(locals())'), 'b = 1')).toMatch(/locals/));
  test('captures no outer variable', () => {
    expect(insert(def('def g():\n  ‸pass'), 'if False: print(p)')).toMatch(/capture/);
  });

  test("stays within CPython's limit on nested blocks", () => {
    const loops = Array.from({ length: 20 }, (_, depth) => `${' '.repeat(depth)}for i in p:\n`).join('');
    const source = def(`${loops}${' '.repeat(20)}‸g()`);
    expect(insert(source, 'for j in p: pass')).toMatch(/nested blocks/);
    expect(rewrites(source, 'try-catch')).toEqual([]);
  });
});

describe('restructurings', () => {
  test.each([
    ['try-catch', '"doc"\ng(p) # note', '"doc"\ntry:\n    g(p) # note\nexcept:\n    raise'],
    ['try-catch', 'return """a\nb"""', 'try:\n    return """a\nb"""\nexcept:\n    raise'],
    [
      'boolean-exchange',
      'a = False\nif a: a = True\ng(not a, a + 1)',
      'a = True\nif not a: a = False\ng(a, (not a) + 1)',
    ],
    [
      'loop-exchange',
      'while p or q:\n    g()',
      'for turn in iter(int, 1):\n    if not (p or q):\n        break\n    g()',
    ],
    [
      'loop-exchange',
      'for i in range(p):\n    g(steps)',
      'steps_2 = iter(range(p))\nwhile True:\n    try:\n        i = next(steps_2)\n    except StopIteration:\n        break\n    g(steps)',
    ],
    ['permute-statements', 'a = []\nb = g()', 'b = g()\na = []'],
  ] as const)('%s of %j', (kind, before, after) => expect(rewrites(def(before), kind)).toEqual([def(after)]));

  test.each([
    ['try-catch', 'g(); h()'],
    ['boolean-exchange', 'a = True\na = g()'],
    ['boolean-exchange', 'a = b = True'],
    ['boolean-exchange', 'p = True'],
    ['boolean-exchange', 'a = True\nf"{a=}"'],
    ['loop-exchange', 'while p:\n    g()\nelse:\n    h()'],
    ['loop-exchange', 'for i in p:\n    g()'],
    ['loop-exchange', 'iter = 1\nwhile p:\n    g()'],
    ['loop-exchange', 'while p:\n    g(locals())'],
    ['permute-statements', 'a = 1\nb = a'],
    ['permute-statements', 'a = g()\nb = h()'],
    ['permute-statements', 'p = None\ng()'],
    ['permute-statements', 'try:\n    a = 1\n    g()\nfinally:\n    h(a)'],
    ['permute-statements', 'def g(): return a\na = 1\ng()'],
  ] as const)('no %s of %j', (kind, body) => expect(rewrites(def(body), kind)).toEqual([]));

  test.each(['from os import *', 'range = list', 'def next(): pass', 'def g():\n  global iter\n  iter = 1'])(
    'no loop exchange in a file with %j',
    (line) => expect(rewrites(`${line}\n${def('for i in range(p):\n    g()')}`, 'loop-exchange')).toEqual([]),
  );
});
