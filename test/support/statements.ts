import type { LanguageId } from '../../server/src/engine/languages/language';
import type { SourceFile } from '../../server/src/engine/languages/source-file';
import type { Random } from '../../server/src/engine/random';
import { LOOK_ALIKES, PAPER_TRIGGERS } from '../../server/src/engine/transforms/triggers';

const lines = (text: string): string[] => text.trim().split(/\s*\n\s*/);

/** Statements that must count as harmless. Those of C may use <stdbool.h> and <stddef.h>. */
export const HARMLESS: Record<LanguageId, string[]> = {
  java: [
    ...PAPER_TRIGGERS.java.statements,
    ...LOOK_ALIKES.java.statements,
    ...lines(String.raw`
      ;
      {}
      final long big = 10_000_000_000L, small = -1;
      byte low = -128;
      char letter = 'a' + 1;
      float ratio = 0.5f;
      double third = 1.0 / 3;
      boolean flag = !(1 > 2) && true;
      String label = "a\n" + 1;
      String missing = null; // unused
      int[] sizes = null;
      assert true : "never";
      if (false) System.out.println("x");
      if (1 > 2) { System.err.printf("%d", 1); assert false; }
      if (true) ; else System.out.println();`),
  ],
  c: [
    ...PAPER_TRIGGERS.c.statements,
    ...LOOK_ALIKES.c.statements,
    ...lines(String.raw`
      ;
      {}
      (void)0;
      unsigned long mask = 0xFFuL, bits = 1 << 4;
      const char *label = "a\n";
      void *nothing = NULL;
      double third = 1.0 / 3;
      bool flag = true;
      size_t count = 0; /* unused */
      char buffer[16];
      assert(1 && "always");
      if (0) printf("x");
      if (1 > 2) { fprintf(stderr, "%d", 1); assert(0); }
      while (0) puts("x");
      do { } while (0);
      { char quote = '"'; if (0) printf /* late */ ("x"); }`),
  ],
  python: [
    ...PAPER_TRIGGERS.python.statements,
    ...LOOK_ALIKES.python.statements,
    'if 1 > 2:\n    import sys\nelse:\n    pass',
    ...lines(String.raw`
      pass
      ...
      label = 'a\n' + "b"
      ratio: float = 1 / 3
      sizes = [1, (2, None), {}]
      assert 1 < 2 < 3 and not False, "never"
      assert(15>=0);
      if False: print("x")
      if 0: print(n.real)
      while False: print(1 // 0)`),
  ],
};

/** Statements that must not count as harmless, in a function with a parameter `n`. */
export const HARMFUL: Record<LanguageId, string[]> = {
  java: lines(String.raw`
    abort();
    System.out.println("x");
    System.exit(0);
    new Object();
    int[] sizes = new int[3];
    assert false;
    assert 1 > 2;
    assert n > 0;
    assert 1;
    assert true : abort();
    int quotient = 1 / 0;
    int copy = 10 / n;
    unsigned x;
    bool b = true;
    int x = "a";
    int x = 1L;
    int x = 3000000000;
    int x = 09;
    byte x = 128;
    float x = 0.5;
    char x = 'ab';
    String s = "\q";
    String s = 'a';
    int[] x = 1;
    int x[] = 1;
    @Nope int x;
    if (0) System.out.println("x");
    if (false) abort();
    if (false) System.out.println(null);
    if (false) System.out.print();
    if (false) ; else System.out.println("x");
    if (2147483647 + 1 > 0) ; else System.out.println("x");
    { int System; if (false) System.out.println("x"); }
    int x; // \u000a System.exit(0);
    int x; /* open`),
  c: lines(String.raw`
    abort();
    printf("x");
    assert(0);
    assert(n);
    assert(-1 < 1u);
    assert(1, 2);
    int quotient = 1 / 0;
    int sum = 2147483647 + 1;
    int copy = *(int *)0;
    int copy = "ab"[n];
    volatile int port = 1;
    extern int elsewhere;
    String s = "a";
    boolean b;
    System.out.println("x");
    int x = "a";
    int x = 1e20;
    int x = 0xe+1;
    int x = 1lL;
    int *p = 1;
    long char c;
    void v;
    int twice, twice;
    char huge[100000000];
    int x __attribute__((cleanup(abort)));
    if (0) abort(1, 2);
    if (0) printf();
    if (0) ; else puts("x");
    do puts("x"); while (0);
    { int puts; if (0) puts("x"); }
    if (FALSE) puts("x");`),
  python: [
    'if False:\n    pass\nelse:\n    print("x")',
    'while False:\n    pass\nelse:\n    print("x")',
    ...lines(String.raw`
      abort();
      print("x")
      import os
      from os import path
      assert n
      assert 1 > 2
      assert true;
      assert 1 < "a"
      assert -7 // 2 == -3
      quotient = 1 / 0
      quotient = 1.5 % 0
      copy = n.real
      copy = n[0]
      copy = -n
      copy = f"{n}"
      first, second = 1
      int *n;
      System.out.println("x");
      if True: print("x")
      if n: pass
      class Empty: pass`),
  ],
};

/** Why the editor would not offer a statement at the last place of a file's first function, if it wouldn't. */
export function harmAt({ analysis }: SourceFile, statement: string): string | undefined {
  const fn = analysis.functions()[0];
  const point = analysis.insertionPoints(fn).at(-1)!;
  const admitted = analysis.admit(fn, point, statement);
  return admitted.ok ? analysis.harmRefusal(fn, point, statement) : admitted.reason;
}

const words = (text: string): string[] => text.trim().split(/\s+/);

/** The pieces come from all three languages, and from the edges of their types, so most mixtures are wrong. */
const SMALL = words('0 1 2 3 7 15');
const LITERALS = words(String.raw`31 32 127 128 255 32768 65536 2147483647 2147483648 0x7f 0xFFFFFFFF 010 09 1L 1u 1_000
  10000000000L 0.0 0.5 1. .5 1e3 1e99 0.5f 1f 'a' '\n' '\0' 'ab' "a" "" "%d" true false True False null NULL None n`);
const UNARY = ['-', '+', '!', '~', 'not '];
const BINARY = words('+ - * / // % << >> >>> & | ^ < <= > >= == != && || and or < > ==');
const TYPES = [
  ...words('int int long short byte char float double boolean bool String unsigned size_t void var int[] char* int*'),
  ...['final int', 'const long', 'long long', 'unsigned char', 'long double'],
];
const FORMS: Record<LanguageId, string[]> = {
  java: [
    'TYPE x = VALUE;',
    'TYPE x = VALUE;',
    'assert TEST;',
    'if (TEST) System.out.println(VALUE);',
    'if (TEST) { TYPE x; } else System.out.print(VALUE);',
  ],
  c: [
    'TYPE x = VALUE;',
    'TYPE x = VALUE;',
    'assert(TEST);',
    'if (TEST) printf("x", VALUE);',
    'if (VALUE) { TYPE x; } else puts("x");',
    'while (VALUE) putchar(VALUE);',
  ],
  python: ['x = VALUE', 'VALUE', 'assert TEST', 'if TEST: print(VALUE)', 'if VALUE:\n    pass\nelse:\n    print("x")'],
};

function expressionOf(random: Random, depth: number): string {
  const inner = (): string => expressionOf(random, depth - 1);
  const forms = [
    () => random.pick(SMALL),
    () => random.pick(LITERALS),
    () => random.pick(UNARY) + inner(),
    () => `${inner()} ${random.pick(BINARY)} ${inner()}`,
    () => `(${inner()}${random.pick(BINARY)}${inner()})`,
  ];
  return random.pick(depth === 0 ? forms.slice(0, 2) : forms)();
}

/** A statement of a harmless shape, which may or may not be harmless. */
export function statementOf(id: LanguageId, random: Random): string {
  return random
    .pick(FORMS[id])
    .replaceAll('TEST', () => `VALUE ${random.pick(['<', '>=', '==', '!='])} VALUE`)
    .replaceAll('TYPE', () => random.pick(TYPES))
    .replaceAll('VALUE', () => expressionOf(random, random.below(3)));
}
