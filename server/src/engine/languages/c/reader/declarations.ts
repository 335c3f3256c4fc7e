import {
  ASM_KEYWORDS,
  ATTRIBUTE_KEYWORDS,
  KEYWORDS,
  QUALIFIERS,
  startsDeclaration,
  TAG_KEYWORDS,
  TYPE_KEYWORDS,
  TYPE_OPERATORS,
} from '../keywords';
import { looksLikeAttribute, looksLikeMacro } from '../unseen-macros';
import { readAttribute, readExpression } from './expressions';
import type { Declaration, Reading } from './reading';

type Context = 'local' | 'parameter' | 'prototype' | 'member';

/** Tells a declaration from an expression, also where the typedef that decides it can't be seen (C11 6.7.8). */
export function isDeclaration(reading: Reading, index: number): boolean {
  const word = reading.text(index);
  if (startsDeclaration(word)) return true;
  if (!reading.isWord(index) || KEYWORDS.has(word)) return false;
  const isType = reading.isType(word);
  // Whatever the headers seem to say of the first, two names in a row can only be a type and a declarator.
  if (isType === false) return !reading.lookUp(word) && reading.isWord(index + 1) && !reading.startsLine(index + 1);
  if (reading.isWord(index + 1)) return true;
  let next = index + 1;
  if (reading.isGroup(next)) {
    if (isType) return true;
    // `type (*name)(…)` and `type (*name)[…]`, unless that could be a call with a variable that is in scope.
    const pointer = reading.text(next + 1) === '*' && /^[([]$/.test(reading.text(reading.after(next)));
    return pointer && !reading.lookUp(reading.text(next + 2)) && reading.isType(reading.text(next + 2)) !== false;
  }
  while (reading.text(next) === '*') next++;
  if (next === index + 1) return false;
  return reading.text(next) === '('
    ? reading.text(next + 1) === '*'
    : reading.isWord(next) && (reading.isWord(next + 1) || /^[=;,[(}]?$/.test(reading.text(next + 1)));
}

/** Reads specifiers and declarators, without the semicolon. */
export function readDeclaration(reading: Reading, from: number, to: number, context: Context): void {
  let specifiers: string[] | undefined;
  for (const [start, end] of reading.split(',', from, to)) {
    const equals = reading.find(context === 'member' ? ':' : '=', start, end);
    const name = readDeclarator(reading, start, equals, specifiers !== undefined);
    specifiers ??= reading.texts(start, name?.specifiersEnd ?? start);
    if (name && context !== 'member') {
      const declaration = reading.declare(name.index, kindOf(reading, name, specifiers, context));
      if (name.plain) declaration.plainType = specifiers;
      if (name.unsure) declaration.refusal = 'Unknown macros in the declaration hide which word is the name.';
      if (specifiers.includes('extern')) declaration.refusal = 'An extern declaration names a global (C11 6.2.2).';
    }
    readExpression(reading, equals, end);
  }
}

function kindOf(reading: Reading, name: Name, specifiers: string[], context: Context): Declaration['kind'] {
  if (specifiers.includes('typedef')) return 'type';
  if (context === 'local') return name.isFunction ? 'other' : 'local';
  // `int UNUSED(flags)` is not a parameter of function type.
  const wrapped = name.isFunction && /^[A-Z_]+$|unused|uninit/.test(reading.text(name.index));
  return context === 'parameter' && !wrapped ? 'parameter' : 'other';
}

export function readParameters(reading: Reading, open: number, context: Context): void {
  for (const [from, to] of reading.itemsOf(open)) readDeclaration(reading, from, to, context);
}

interface Name {
  index: number;
  specifiersEnd: number;
  isFunction: boolean;
  plain: boolean;
  unsure: boolean;
}

/** Resolves all but the declared name, and finds that among the words of unseen macros. `typed`: a type came before. */
function readDeclarator(reading: Reading, from: number, to: number, typed: boolean): Name | undefined {
  let words: number[] = [];
  let firstStar: number | undefined;
  let index = from;
  const settleType = (): void => {
    typed = true;
    for (const word of words) reading.refer(word);
    words = [];
  };
  while (index < to) {
    const text = reading.text(index);
    if (ATTRIBUTE_KEYWORDS.has(text) || (text === '[' && reading.text(index + 1) === '[')) {
      index = readAttribute(reading, index);
    } else if (TAG_KEYWORDS.has(text)) {
      settleType();
      index = readTag(reading, index);
    } else if (
      reading.isGroup(index + 1) &&
      (TYPE_OPERATORS.has(text) || isSpecifierMacro(reading, index, to, words))
    ) {
      if (TYPE_OPERATORS.has(text) || !looksLikeAttribute(text)) settleType();
      readExpression(reading, index, reading.after(index + 1));
      index = reading.after(index + 1);
    } else if (TYPE_KEYWORDS.has(text) || text === '*') {
      settleType();
      if (text === '*') firstStar ??= index;
      index++;
    } else if (text === '(' && reading.isGroup(index) && opensDeclarator(reading, index, words.length, typed)) {
      settleType();
      const inner = readDeclarator(reading, index + 1, reading.partners[index]!, true);
      readSuffixes(reading, reading.after(index), to);
      const isFunction = inner?.plain ? reading.text(reading.after(index)) === '(' : inner?.isFunction === true;
      return inner && { ...inner, specifiersEnd: firstStar ?? index, isFunction, plain: false };
    } else if (reading.isWord(index) && !ASM_KEYWORDS.has(text)) {
      if (!KEYWORDS.has(text)) words.push(index);
      index++;
    } else break;
  }

  const types = typed
    ? 0
    : Math.max(1, words.findLastIndex((word, at) => at < words.length - 1 && reading.isType(reading.text(word))) + 1);
  // `register i` is an old way to say `register int i`.
  const implicitInt =
    words.length === 1 &&
    /^(register|static|auto)$/.test(reading.text(from)) &&
    !reading.isType(reading.text(words[0]!));
  const { name, unsure } = pickName(reading, words.slice(implicitInt ? 0 : types), typed);
  for (const word of words) if (word !== name) reading.refer(word);
  readSuffixes(reading, index, to);
  if (name === undefined) return undefined;
  const next = reading.text(name + 1);
  const plain = firstStar === undefined && next !== '(' && next !== '[';
  return { index: name, specifiersEnd: firstStar ?? name, isFunction: next === '(', plain, unsure };
}

function pickName(reading: Reading, words: number[], typed: boolean): { name: number | undefined; unsure: boolean } {
  if (words.length < 2) return { name: words[0], unsure: false };
  const plain = words.filter((word) => !looksLikeAttribute(reading.text(word)));
  const lower = plain.filter((word) => !looksLikeMacro(reading.text(word)));
  if (typed && lower.length === 1) return { name: lower[0], unsure: false };
  const name = plain.at(-1) ?? words.at(-1);
  return { name, unsure: typed ? plain.length !== 1 : name !== lower.at(-1) };
}

/** `STACK_OF(X509) *chain` or `ALIGNED(8) int x`, as opposed to a function's declarator. */
function isSpecifierMacro(reading: Reading, index: number, to: number, wordsBefore: number[]): boolean {
  const [text, next] = [reading.text(index), reading.after(index + 1)];
  if (!reading.isWord(index) || KEYWORDS.has(text) || next >= to) return false;
  if (reading.text(next) === '*') return true;
  const follower = reading.text(next);
  const named = reading.isWord(next) && !ATTRIBUTE_KEYWORDS.has(follower) && !ASM_KEYWORDS.has(follower);
  return (
    named &&
    (looksLikeAttribute(text) || (looksLikeMacro(text) && wordsBefore.length === 0) || QUALIFIERS.has(follower))
  );
}

/** Whether `(` groups a declarator, rather than opening a list of parameters. */
function opensDeclarator(reading: Reading, open: number, words: number, typed: boolean): boolean {
  if (reading.text(open + 1) === '*') return true;
  if (reading.isWord(open + 1) && reading.text(open + 2) === '*' && reading.isGroup(reading.after(open))) return true;
  const first = reading.text(open + 1);
  if (KEYWORDS.has(first) || reading.isType(first)) return false;
  return typed ? words === 0 : words === 1 && reading.isType(reading.text(open - 1)) === true;
}

function readSuffixes(reading: Reading, from: number, to: number): void {
  let index = from;
  for (; index < to && (reading.isGroup(index) || reading.text(index) === '['); index = reading.after(index)) {
    if (reading.text(index + 1) === '[') readAttribute(reading, index);
    else if (reading.text(index) === '[') readExpression(reading, index, Math.min(to, reading.after(index)));
    else if (reading.partners[index] === index + 2) readExpression(reading, index, index + 2);
    else {
      reading.enterScope(index);
      readParameters(reading, index, 'prototype');
      reading.leaveScope(reading.after(index));
    }
  }
  readExpression(reading, index, to);
}

/** Reads `struct tag { … }` or its like, and gives the index after it. */
export function readTag(reading: Reading, keyword: number): number {
  let index = keyword + 1;
  while (ATTRIBUTE_KEYWORDS.has(reading.text(index))) index = readAttribute(reading, index);
  if (reading.isWord(index)) index++;
  if (reading.isWord(index) && reading.text(index + 1) === '{') index++;
  if (reading.text(index) !== '{') return index;
  if (reading.text(keyword) === 'enum') {
    for (const [from, to] of reading.itemsOf(index)) {
      readExpression(reading, from + 1, to);
      if (from < to && reading.isWord(from)) reading.declare(from, 'other');
    }
  } else {
    for (const [from, to] of reading.split(';', index + 1, reading.partners[index]!)) {
      readDeclaration(reading, from, to, 'member');
    }
  }
  return Math.min(reading.after(index), reading.tokens.length);
}
