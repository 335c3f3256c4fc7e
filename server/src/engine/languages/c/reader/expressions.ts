import { ASM_KEYWORDS, ATTRIBUTE_KEYWORDS, KEYWORDS, TAG_KEYWORDS } from '../keywords';
import { looksLikeMacro, memberArgument, seemsToSpell, seemsToTakeMember } from '../unseen-macros';
import { readTag } from './declarations';
import type { Reading } from './reading';
import { readBlock } from './statements';

/** Resolves the names in an expression, an initialiser or a type name. Operators don't bear on scope. */
export function readExpression(reading: Reading, from: number, to: number): void {
  const members = new Set<number>();
  for (let index = from; index < to;) {
    const { kind, text } = reading.tokens[index]!;
    if (text === '{' && holdsStatements(reading, index)) {
      reading.innerBlocks.push(readBlock(reading, index));
      index = reading.after(index);
    } else if (kind !== 'word') index++;
    else if (TAG_KEYWORDS.has(text)) index = readTag(reading, index);
    else if (ASM_KEYWORDS.has(text)) index = readAsm(reading, index);
    else if (ATTRIBUTE_KEYWORDS.has(text)) index = readAttribute(reading, index);
    else {
      if (!KEYWORDS.has(text) && !members.has(index) && isOrdinary(reading, index)) {
        reading.refer(index);
        if (reading.targets[index] === 'free' && reading.isGroup(index + 1)) readCall(reading, index, members);
      }
      index++;
    }
  }
}

/** A statement expression, or a block that is passed to a macro. */
function holdsStatements(reading: Reading, open: number): boolean {
  const close = Math.min(reading.partners[open]!, reading.tokens.length);
  const wrapped = reading.text(open - 1) === '(' && reading.text(close - 1) === '}' && reading.isWord(open + 1);
  return wrapped || reading.find(';', open + 1, close) < close;
}

/** Whether a name is in the name space of variables, rather than those of members and labels (C11 6.2.3). */
function isOrdinary(reading: Reading, index: number): boolean {
  const before = reading.text(index - 1);
  if (before === '.' || before === '->' || before === 'goto') return false;
  if (before === '&&') return endsOperand(reading, index - 2);
  // GNU C's old designator, `{ member: 1 }`. An association of `_Generic` looks the same, but names a type.
  return !(reading.text(index + 1) === ':' && (before === '{' || (before === ',' && inBraces(reading, index))));
}

function inBraces(reading: Reading, index: number): boolean {
  // Back to the previous designator at most, which has settled the matter.
  for (let at = index - 1; at >= 0; at = Math.min(at, reading.partners[at]! < 0 ? at : reading.partners[at]!) - 1) {
    const text = reading.text(at);
    if (text === '{' || text === '(' || text === '?' || text === ';') return text === '{';
    if (text === ':' && /^[{,]$/.test(reading.text(at - 2)))
      return reading.isWord(at - 1) && !reading.targets[at - 1] && !KEYWORDS.has(reading.text(at - 1));
  }
  return false;
}

/** Tells `a && b` from the address of a label, `&&b`. */
export function endsOperand(reading: Reading, index: number): boolean {
  const text = reading.text(index);
  if (text === ')') return !isCast(reading, reading.partners[index]!);
  if (reading.tokens[index]?.kind !== 'punctuator') return !KEYWORDS.has(text);
  return text === ']' || text === '}' || text === '++' || text === '--';
}

function isCast(reading: Reading, open: number): boolean {
  if (open < 0 || (reading.isWord(open - 1) && reading.text(open - 1) !== 'return')) return false;
  const close = reading.partners[open]!;
  const word = reading.text(close - 1);
  return (
    word === '*' ||
    (reading.isWord(close - 1) && (KEYWORDS.has(word) || (close === open + 2 && !!reading.isType(word))))
  );
}

/** A call of something undeclared may be a use of a macro, whose arguments need not be expressions. */
function readCall(reading: Reading, index: number, members: Set<number>): void {
  const name = reading.text(index);
  if (reading.facts.kindOf(name)) return;
  if (looksLikeMacro(name)) reading.unseenMacros.push(reading.tokens[index]!);
  const items = reading.itemsOf(index + 1);
  const member = memberArgument(name, items.length);
  if (member !== undefined) return void members.add(items[member]![0]);

  const spells = seemsToSpell(name);
  let takesMember = seemsToTakeMember(name);
  for (const [from, to] of items) {
    if (spells || (takesMember && to === from + 1 && from > index + 2)) {
      const risk = spells ? 'use the spelling of its argument' : 'take this name as that of a member';
      for (const token of reading.tokens.slice(from, to)) {
        reading.doubts.set(token, `${name} seems to be a macro from a header that was not found, and may ${risk}.`);
      }
    }
    // No function takes a type, and what follows a structure's type is often one of its members.
    takesMember ||= /^(struct|union)$/.test(reading.text(from)) && to === from + 2 && !/new|alloc/i.test(name);
  }
}

/** `asm("…" : [name] "=r"(value) : … : … : label)`: only what stands in parentheses is an expression. */
export function readAsm(reading: Reading, index: number): number {
  let open = index + 1;
  while (reading.isWord(open)) open++;
  if (!reading.isGroup(open)) return index + 1;
  for (let at = open + 1, colons = 0; at < reading.partners[open]!; at = reading.after(at)) {
    if (reading.text(at) === ':') colons++;
    else if (reading.isGroup(at)) readExpression(reading, at + 1, reading.partners[at]!);
    else if (reading.isWord(at) && colons < 4) {
      // A word among the strings is a macro that makes one, perhaps out of its arguments.
      reading.refer(at);
      reading.unseenMacros.push(reading.tokens[at]!);
      const reason = `${reading.text(at)} puts this name in the text of an asm statement.`;
      if (colons === 0 && reading.isGroup(at + 1)) {
        for (const token of reading.tokens.slice(at + 2, reading.after(at + 1))) reading.doubts.set(token, reason);
      }
    }
  }
  return reading.after(open);
}

/** In `__attribute__((aligned(sizeof x)))` and `[[gnu::aligned(8)]]`, only the innermost part is an expression. */
export function readAttribute(reading: Reading, index: number): number {
  const open = reading.isWord(index) ? index + 1 : index;
  if (!(reading.partners[open]! > open) || reading.text(open) === '{') return index + 1;
  const close = reading.partners[open]!;
  if (/align/i.test(reading.text(index))) readExpression(reading, open + 1, close);
  else {
    for (let at = open + 2; at < close; at = reading.after(at)) {
      const takesKeyword = /^_*(format|mode|access)_*$/.test(reading.text(at - 1));
      if (reading.isGroup(at) && !takesKeyword) readExpression(reading, at + 1, reading.partners[at]!);
    }
  }
  return close + 1;
}
