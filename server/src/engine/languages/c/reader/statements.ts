import { ATTRIBUTE_KEYWORDS, JUMP_KEYWORDS, KEYWORDS, startsDeclaration, STATEMENT_KEYWORDS } from '../keywords';
import { findSignature, listsNames } from '../signature';
import { checkNesting } from '../tokens';
import { looksLikeAttribute, looksLikeMacro } from '../unseen-macros';
import { isDeclaration, readDeclaration, readParameters } from './declarations';
import { readAttribute, readExpression } from './expressions';
import type { Reading, Statement } from './reading';

/** Reads all the tokens as a function's definition, and gives its body. */
export function readFunction(reading: Reading): Statement {
  checkNesting(reading.depth);
  const { length } = reading.tokens;
  let open = reading.find('{', 0, length);
  // Skips the members in `struct point { … } origin(void) {`.
  while (open < length && !findSignature(reading, 0, open)) open = reading.find('{', reading.after(open), length);
  if (open === length) open = reading.find('{', 0, length);
  return readDefinition(reading, 0, open, length, false);
}

/** Statements past the closing brace but before `to` come of unbalanced braces. They count as part of the body. */
function readDefinition(reading: Reading, from: number, open: number, to: number, nested: boolean): Statement {
  const signature = findSignature(reading, from, open);
  if (signature && nested) {
    readExpression(reading, from, signature.name[0]);
    reading.declare(signature.name[0], 'other');
  }
  // Parameters share the scope of the outermost block (C11 6.2.1p4).
  reading.enterScope(signature?.parameters ?? open);
  if (signature) {
    const { parameters } = signature;
    const rest = reading.after(parameters);
    if (reading.text(open - 1) === ';' && listsNames(reading, parameters)) {
      const names = reading.itemsOf(parameters).map(([index]) => reading.declare(index, 'parameter'));
      for (const [start, end] of reading.split(';', rest, open - 1)) readDeclaration(reading, start, end, 'parameter');
      // A K&R parameter is declared where it gets its type.
      for (let index = open; index >= rest; index--) {
        const target = reading.targets[index];
        if (typeof target === 'object' && names.includes(target)) target.token = reading.tokens[index]!;
      }
    } else {
      readParameters(reading, parameters, 'parameter');
      readExpression(reading, rest, open);
    }
  }
  const close = Math.min(reading.partners[open] ?? to, to);
  const body = readItems(reading, open, close);
  if (close + 1 < to) reading.innerBlocks.push(readItems(reading, close, to));
  reading.leaveScope(to);
  return body;
}

export function readBlock(reading: Reading, open: number): Statement {
  reading.enterScope(open);
  const block = readItems(reading, open, reading.partners[open]!);
  reading.leaveScope(block.to);
  return block;
}

function readItems(reading: Reading, open: number, close: number): Statement {
  const children: Statement[] = [];
  for (let index = open + 1; index < close; index = children.at(-1)!.to) {
    children.push(readLabel(reading, index, close) ?? readStatement(reading, index, close));
  }
  const unfinished = close >= reading.tokens.length;
  return { kind: 'block', from: open, to: unfinished ? close : close + 1, children, unfinished };
}

/** In a block, a label is an item of its own (as in C23), so that a long run of cases is not a deep one. */
function readLabel(reading: Reading, from: number, limit: number): Statement | undefined {
  const word = reading.text(from);
  if (!reading.isWord(from)) return undefined;
  let colon = reading.isGroup(from + 1) && !KEYWORDS.has(word) ? reading.after(from + 1) : from + 1;
  if (word === 'case') {
    for (let open = 0; colon < limit && reading.text(colon) !== ';'; colon = reading.after(colon)) {
      if (reading.text(colon) === '?') open++;
      if (reading.text(colon) === ':' && open-- === 0) break;
    }
  } else if (reading.text(colon) !== ':') return undefined;
  colon = Math.min(colon, limit - 1);
  readExpression(reading, from + 1, colon);
  return { kind: colon === from + 1 && word !== 'default' ? 'label' : 'case', from, to: colon + 1, children: [] };
}

function readStatement(reading: Reading, from: number, limit: number): Statement {
  if (from >= limit) return { kind: 'expression', from: limit, to: limit, children: [], unfinished: true };
  checkNesting(++reading.depthOfStatements);
  const word = reading.text(from);
  let statement: Statement;
  if (word === '{') statement = readBlock(reading, from);
  else if (word === 'do') statement = readDo(reading, from, limit);
  else if (/^(if|for|while|switch)$/.test(word) && reading.isGroup(from + 1))
    statement = readControl(reading, from, limit);
  else {
    const label = readLabel(reading, from, limit);
    const end = label?.to ?? macroEnd(reading, from, limit);
    if (end === undefined) statement = readSimple(reading, from, limit);
    else {
      if (!label) readExpression(reading, from, end);
      if (!label) reading.unseenMacros.push(reading.tokens[from]!);
      statement = around(label?.kind ?? 'macro', from, [readStatement(reading, end, limit)]);
    }
  }
  reading.depthOfStatements--;
  return statement;
}

function around(kind: Statement['kind'], from: number, children: Statement[], header?: number): Statement {
  const { to, unfinished } = children.at(-1)!;
  return { kind, from, to, children, header, unfinished };
}

function readControl(reading: Reading, from: number, limit: number): Statement {
  const kind = reading.text(from) as 'if' | 'for' | 'while' | 'switch';
  const close = reading.partners[from + 1]!;
  reading.enterScope(from);
  let rest = from + 2;
  if (kind === 'for' && isDeclaration(reading, rest)) {
    rest = reading.find(';', rest, close);
    readDeclaration(reading, from + 2, rest, 'local');
  }
  readExpression(reading, rest, close);
  const children = [readStatement(reading, close + 1, limit)];
  const { to } = children[0]!;
  if (kind === 'if' && reading.text(to) === 'else') children.push(readStatement(reading, to + 1, limit));
  reading.leaveScope(children.at(-1)!.to);
  return around(kind, from, children, from + 1);
}

function readDo(reading: Reading, from: number, limit: number): Statement {
  const body = readStatement(reading, from + 1, limit);
  const header = body.to + 1;
  if (reading.text(body.to) !== 'while' || !reading.isGroup(header))
    return { ...around('do', from, [body]), unfinished: true };
  const end = reading.after(header);
  readExpression(reading, header, end);
  const unfinished = reading.text(end) !== ';';
  return { kind: 'do', from, to: unfinished ? end : end + 1, children: [body], header, unfinished };
}

/** The end of an unseen macro that needs no semicolon, such as `list_for_each(…)` or `Py_BEGIN_ALLOW_THREADS`. */
function macroEnd(reading: Reading, from: number, limit: number): number | undefined {
  const word = reading.text(from);
  if (word === 'else') return from + 1;
  if (!reading.isWord(from) || KEYWORDS.has(word) || reading.isType(word)) return undefined;
  const end = reading.isGroup(from + 1) ? reading.after(from + 1) : from + 1;
  const next = reading.text(end);
  if (end >= limit) return undefined;
  if (next === '{' || STATEMENT_KEYWORDS.has(next)) return end;
  if (!reading.isWord(end)) return undefined;
  // A run of such macros is read as one, or it would nest without bound.
  if (end > from + 1) return looksLikeAttribute(word) && startsDeclaration(next) ? undefined : runEnd(reading, end);
  if (/^(->|\.|\+\+|--|[-+*/%&|^]=|:)$/.test(reading.text(end + 1))) return end;
  const apart = reading.startsLine(end) && (looksLikeMacro(word) || reading.lookUp(word) || reading.lookUp(next));
  return apart ? end : undefined;
}

function runEnd(reading: Reading, from: number): number {
  let end = from;
  while (!KEYWORDS.has(reading.text(end)) && reading.isGroup(end + 1) && reading.isWord(reading.after(end + 1))) {
    end = reading.after(end + 1);
  }
  return end;
}

/** A declaration, a jump or an expression. Where the semicolon is missing, it ends before the next clear start. */
function readSimple(reading: Reading, from: number, limit: number): Statement {
  let start = from;
  while (reading.text(start) === '__extension__') start++;
  while (
    ATTRIBUTE_KEYWORDS.has(reading.text(start)) ||
    (reading.text(start) === '[' && reading.text(start + 1) === '[')
  ) {
    start = readAttribute(reading, start);
  }
  const word = reading.text(start);
  const declares =
    isDeclaration(reading, start) ||
    (reading.isGroup(start + 1) &&
      startsDeclaration(reading.text(reading.after(start + 1))) &&
      looksLikeAttribute(word));
  let end = start;
  for (let initialised = false; end < limit && reading.text(end) !== ';'; end = reading.after(end)) {
    const text = reading.text(end);
    initialised ||= text === '=';
    if (
      declares &&
      !initialised &&
      text === '{' &&
      reading.text(end - 1) === ')' &&
      !ATTRIBUTE_KEYWORDS.has(reading.text(reading.partners[end - 1]! - 1))
    ) {
      const to = Math.min(reading.after(end), limit);
      return around('function', from, [readDefinition(reading, start, end, to, true)]);
    }
    if (end === from || !reading.isWord(end)) continue;
    if (
      STATEMENT_KEYWORDS.has(text) ||
      ((initialised || !declares) && startsDeclaration(text) && reading.startsLine(end))
    )
      break;
  }
  end = Math.min(end, limit);
  if (declares) readDeclaration(reading, start, end, 'local');
  else if (word !== '__label__') readExpression(reading, start, end);
  if (end === start + 1 && looksLikeMacro(word)) reading.unseenMacros.push(reading.tokens[start]!);
  const unfinished = reading.text(end) !== ';' || end === limit;
  const kind = declares || word === '__label__' ? 'declaration' : JUMP_KEYWORDS.has(word) ? 'jump' : 'expression';
  return { kind, from, to: unfinished ? end : end + 1, children: [], unfinished };
}
