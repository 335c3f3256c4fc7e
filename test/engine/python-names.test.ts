import { describe, expect, test } from 'vitest';
import { CURSOR, cursorTools } from '../support/cursor';

const { language, at, mentions, rename } = await cursorTools('python');
const def = (body: string) => `def f():\n${body.replace(/^/gm, '    ')}\n`;
const refusal = (marked: string) => at(marked, (file, offset) => file.variableAt(offset)?.variable.refusal);

describe('functions', () => {
  const listed = (text: string) => at(text, (file) => file.analysis.functions().map((fn) => file.textOf(fn)));

  test('start at def or async, and include nested ones', () => {
    const inner = 'def g(): pass';
    expect(listed(`class A:\n  @x\n  async def f():\n    ${inner}\n`)).toEqual([`async def f():\n    ${inner}`, inner]);
  });

  test('inside broken syntax have variables, which are refused', () => {
    const text = 'def f(a):\n    x = 1\n    def g(‸b):\n    :    return b\n    )eturn a\n';
    expect(refusal(text)).toMatch(/^A caller that can't be seen/);
  });

  test('do not end in half of a CRLF', () => {
    expect(listed('def f():\r\n  pass # done\r\n')).toEqual(['def f():\r\n  pass # done']);
  });
});

describe('the mentions of a variable', () => {
  test.each([
    '‸a = 1\ng(a=‸a).a',
    '‸a = 1\ndef g():\n  nonlocal ‸a\n  ‸a += 1',
    '‸a = 1\ndef g():\n  global a\n  def h(): return a',
    '‸a = 1\n@d(‸a)\ndef g(a: ‸a = ‸a) -> ‸a: return a',
    '‸a = 1\nlambda a=‸a: a',
    '‸a = 1\n[a for a in ‸a for b in a]',
    '[‸a for ‸a in a if ‸a]',
    '[[(‸a := b) for b in c] for c in d]\nreturn ‸a',
    '‸a = 1\nclass B(‸a, m=‸a):\n  a = a\n  b = [‸a for _ in a]\n  def g(self): return ‸a',
    'try: pass\nexcept E as ‸a: g(‸a)',
    'with b as (c, *‸a), d as ‸a.e: del ‸a, (‸a), ‸a[0]',
    'match b:\n  case [‸a] | {1: ‸a} | C(a=‸a) | [*‸a] | (1 as ‸a): pass\n  case ‸a.a | ‸a(): pass',
    'import a.b as ‸a\nfrom a import a as ‸a\n‸a.b',
    '‸a: int\nb: ‸a.c[‸a].a = ‸a',
    '‸a = 1\ndef g[a](b: a): return a\ntype C[a] = a\ntype D = ‸a',
    '‸a = 1\nf"a {‸a!r:{‸a}.{‸a}} {{a}} {‸a:=5}" "{a}"',
    '‸ﬁle = 1\nreturn ‸file',
    '‸type = g\n‸type(b).c = 1',
    '‸print = 1\n‸print >> b',
    '‸_B__a = 1\nclass B:\n  def g(self): return ‸__a\nreturn __a',
  ])('%j', (body) => {
    expect(mentions(def(body))).toBe(def(body));
  });

  test.each(['global ‸a\na = 1', 'class B:\n  ‸a = 1', '(‸a): int', 'f"{b if c else ‸a:=5}"', 'def g[‸T](): pass'])(
    'there is no variable in %j',
    (body) => expect(mentions(def(body))).not.toContain(CURSOR),
  );
});

describe('a variable is refused', () => {
  test.each([
    [def('import ‸a.b'), /what to import/],
    [def('from b import ‸a'), /what to import/],
    [def('‸g = None\ndef g(): pass'), /__name__/],
    [def('‸a = 1\nf"{a + 1 = }"'), /prints the name/],
    [def('‸a = 1\nt"{a}"'), /template/],
    [def('‸__tracebackhide__ = True'), /two underscores/],
    [def('‸a = 1\nexec(code)'), /exec/],
    [def('‸a = 1\neval(code, None)'), /eval/],
    [def('‸a = 1\nrun = eval'), /eval/],
    [def('‸a = 1\n[vars() for b in c]'), /vars/],
    [def('‸a = 1\ndef g(): return a, dir()'), /dir/],
    [def('‸a = 1\nsys._getframe().f_locals'), /f_locals/],
    [def('‸a = 1\ndf.query("b > @a")'), /query/],
    [def('‸a = 1\ntest = "b > @a"\ndf.query(test)'), /query/],
    [def('‸a = 1\nne.evaluate("a + 1")'), /evaluate/],
    [def('‸a = 1\nshow()') + 'def show(): return sys._getframe(1).f_locals\n', /show/],
    ['from __future__ import annotations\n' + def('‸a = int\ndef g(b: a): pass'), /annotation/],
    ['def f(‸a): pass', /by keyword/],
    ['def f(*, ‸a): pass', /by keyword/],
    ['class A:\n  def f(self, ‸a): pass', /by keyword/],
    ['class A:\n  def f(‸self, **options): pass', /any keyword/],
    ['class A:\n  @staticmethod\n  def f(‸self): pass', /by keyword/],
    ['class A:\n  def f(‸self): pass\nA.f(self=A())', /by keyword/],
    ['@checks("a")\ndef f(‸a, /): pass', /decorator/],
    [def('def g(‸a): pass\ng(a=1)'), /passes a by keyword/],
    [def('def g(‸a): pass\ng(**b)'), /by keyword/],
    [def('def g(‸a): pass\nreturn g'), /by keyword/],
    [def('@d\ndef g(‸a): pass\ng(1)'), /by keyword/],
    [def('g(lambda ‸a: a)'), /by keyword/],
    ['from b import sorted\n' + def('sorted(c, key=lambda ‸a: a)'), /by keyword/],
    ['def map(fn): return fn(a=1)\n' + def('map(lambda ‸a: a)'), /by keyword/],
    [def('‸a = 1\nb = a +* 2 $'), /syntax error/],
    ['def f():\n    ‸a = 1\n    b = (1 +\n2)\n    return a\n', /syntax error/],
    ['def f():\n    ‸a = 1 # one\r    return a\n', /syntax error/],
  ])('%j', (marked, reason) => expect(refusal(marked)).toMatch(reason));
});

describe('a variable is renamed', () => {
  test.each([
    'def f(‸a, /, b): return ‸a',
    'def f(*‸a: int): return ‸a',
    'def f(**‸a): return ‸a',
    'class A:\n  def f(‸self, b): return ‸self',
    'class A:\n  @classmethod\n  def f(‸cls, /, **b): return ‸cls',
    def('def g(‸a, b): return g(‸a, b=1)'),
    def('g = lambda ‸a: ‸a\ng(1)'),
    def('sorted(b, key=lambda ‸a: ‸a)'),
    def('‸a = 1\nvars(‸a), dir(‸a), eval(b, {}), model.eval()'),
    def('‸a = 1\ndef g(): return locals()'),
    def('‸a = 1\ndf.query("a > @b")'),
    def('‸a = 1\nf"{b=:{‸a}}"'),
    'def f(locals, /):\n  ‸a = locals()',
    def('‸a = 1\nb = c $ + d\nreturn ‸a'),
  ])('%j', (marked) => expect(rename(marked, 'z')).toBe(marked.replace(/‸\w+/g, 'z')));
});

describe('a new name', () => {
  test.each([
    ['‸a = 1', 'class', /keyword/],
    ['‸a = 1', 'Ｎone', /keyword/],
    ['‸a = 1', 'b-c', /not a Python identifier/],
    ['‸a = 1', '__debug__', /reserves/],
    ['‸a = b = 1', 'b', /already/],
    ['‸a = file = 1', 'ﬁle', /already/],
    ['‸a = 1\ndef g(): return len(b)', 'len', /hide/],
    ['global b\n‸a = 1', 'b', /global/],
    ['‸a = 1\n[a for b in c]', 'b', /inner scope/],
    ['‸a = 1\ndef g():\n  global b\n  def h(): return a', 'b', /inner scope/],
    ['‸a = 1\nclass B:\n  b = a', 'b', /inner scope/],
    ['[(b := 1) for ‸a in c]', 'b', /hide/],
    ['‸a = 1\nclass B:\n  c = a', '__b', /class's name/],
    ['match c:\n  case [‸a]: pass', '_', /binds nothing/],
    ['def g(‸a, **c): pass\ng(1, b=2)', 'b', /keyword/],
    ['‸a = 1\ndf.query("c > @b")', 'b', /query/],
  ])('%j is refused the name %s', (body, name, reason) => expect(rename(def(body), name)).toMatch(reason));

  test.each([
    ['‸a = 1', 'len'],
    ['‸a = 1', 'größe'],
    ['‸a = 1\ndef g(b): return b', 'b'],
    ['‸a = c.b(b=1)', 'b'],
  ])('%j can take the name %s', (body, name) => expect(rename(def(body), name)).toBe(def(body.replace('‸a', name))));

  test('is ASCII in a file that declares another encoding', () => {
    expect(rename('#!/bin/python\n# coding: ascii\n' + def('‸a = 1'), 'é')).toMatch(/ASCII/);
  });
});

describe('limits', () => {
  const count = (text: string) => at(text, ({ analysis }) => analysis.variables(analysis.functions()[0]).length);

  test.each([
    ['brackets', '['.repeat(1450) + 'a' + ']'.repeat(1450)],
    ['operators', 'a' + '+a'.repeat(1450)],
    ['lambdas', 'lambda: '.repeat(1450) + 'a'],
  ])('%s may nest up to the limit', (_, value) => expect(count(def(`a = ${value}`))).toBe(1));

  test('deeper nesting is refused', () => {
    expect(() => count(def(`a = ${'('.repeat(50_000)}1${')'.repeat(50_000)}`))).toThrow(/nests deeper/);
  });
});

test('an edit elsewhere in the file can bring a refusal, and take it away', () => {
  const plain = def('a = 1\nshow()') + `\n# ${'.'.repeat(1000)}\ndef show(): return sys._getframe(1).f_code\n`;
  using first = language.open(plain);
  expect(first.variableAt(13)?.variable).not.toHaveProperty('refusal');
  using second = first.edited(plain.replace('f_code', 'f_locals'));
  expect(second.variableAt(13)?.variable.refusal).toMatch(/show/);
  using third = second.edited(plain);
  expect(third.variableAt(13)?.variable).not.toHaveProperty('refusal');
});
