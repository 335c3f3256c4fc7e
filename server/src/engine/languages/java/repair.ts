import { InputError } from '../../errors';
import { LIMITS } from '../../limits';
import { findAll, partsOf, type SyntaxNode } from '../../syntax/node';
import type { ParsedText } from '../../syntax/tree';
import type { Parse } from '../language';
import type { Landmark } from './functions';
import { decode } from './identifiers';
import { CLASS_BODIES, isMember } from './nodes';

const LITERALS = /\/\/[^\n]*|\/\*[^]*?(?:\*\/|$)|"""(?:\\[^]|[^\\])*?"""|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])+'/g;
const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': ';}' };

const blank = (text: string): string => ' '.repeat(text.length);

/**
 * The tree of an outermost function. One with errors is parsed again, alone in a class, with its brackets closed and
 * with what the grammar lacks respelled at the same length. Offsets are the file's, and names are read from the file.
 */
export function syntaxOf(parsed: ParsedText, parse: Parse, unit: Landmark): SyntaxNode {
  if (unit.node && (!unit.node.hasError || unit.type === 'formal_parameters')) return parsed.copy(unit.node);
  if (unit.end - unit.start > LIMITS.functionCharacters) {
    throw new InputError(`The function is longer than the limit of ${LIMITS.functionCharacters} characters.`);
  }
  const code = respell(parsed.textOf(unit));
  return parseMember(parse, unit.type === 'enum_constant' ? 'enum A{' : 'class A{', code, closersOf(code), unit.start);
}

/** The tree of a statement, as the only one in a block. Offsets are the statement's. */
export function parseStatement(parse: Parse, statement: string): SyntaxNode {
  return parseMember(parse, 'class A{{', respell(statement), '\n}', 0);
}

/** Where the code is not one member of a class, the result is an error node around whatever it is. */
function parseMember(parse: Parse, before: string, code: string, after: string, start: number): SyntaxNode {
  using parsed = parse(`${before}${code}${after}\n}`);
  const root = parsed.copy(parsed.root);
  const [declaration, ...strays] = partsOf(root);
  const body = declaration?.children.find(({ type }) => CLASS_BODIES.has(type));
  const members = body && strays.length === 0 ? partsOf(body) : [];
  const member = members.length === 1 && isMember(members[0]!) ? members[0]! : Object.assign(root, { type: 'ERROR' });

  const place = (offset: number): number => start + Math.min(Math.max(offset - before.length, 0), code.length);
  for (const node of findAll(member, () => true)) [node.start, node.end] = [place(node.start), place(node.end)];
  member.parent = undefined;
  return member;
}

/** Valid Java that tree-sitter-java 0.23 rejects, turned into Java with the same scopes that it accepts. */
function respell(source: string): string {
  const code = source
    .replace(LITERALS, emptied)
    .replace(
      /\\u+[\da-fA-F]{4}/g,
      (escape) => (/^[\p{XIDC}\p{Sc}\p{Cs}]?$/u.test(decode(escape)) ? '_' : '\\') + escape.slice(1),
    )
    .replace(/[\p{Sc}\p{Cf}]/gu, (letter) => 'x'.repeat(letter.length))
    .replace(/@[\w.]+(?:\([^()]*\))?\s*(?=\.\.\.)/g, blank)
    .replace(/(\bcase\s+)(final\b)/g, (_, keyword: string, modifier: string) => keyword + blank(modifier))
    .replace(
      /(\bcase\s+[\w.]+\s+_)((?:\s*,\s*[\w.]+\s+_\b)+)/g,
      (_, first: string, rest: string) => first + blank(rest),
    )
    .replace(/([;}]\s*)(?:s(?=uper\s*\()|t(?=his\s*\())/g, '$1_');
  return respellRecordPatterns(code);
}

/** Keeps a comment or string as a node, but with nothing in it that could pass for code. Closes an open string. */
function emptied(literal: string): string {
  if (literal.startsWith('//')) return '//'.padEnd(literal.length);
  if (literal.startsWith('/*')) return literal.length < 4 ? blank(literal) : `${'/*'.padEnd(literal.length - 2)}*/`;
  const quote = literal[0]!;
  return literal.length < 2 ? '0' : quote.padEnd(literal.length - 1) + quote;
}

/** `Shape.Circle(final var r)` becomes `Shape_Circle(      var r)`. */
function respellRecordPatterns(code: string): string {
  const opening = /\b(?:case|instanceof)\s+[\p{XIDC}.]+(?:<[^(){};]*>)?\s*\(/gu;
  let result = '';
  for (let match; (match = opening.exec(code));) {
    let end = opening.lastIndex;
    for (let depth = 1; depth > 0 && end < code.length && !'{};'.includes(code[end]!); end++) {
      depth += Number(code[end] === '(') - Number(code[end] === ')');
    }
    const pattern = code.slice(match.index, end).replaceAll('.', '_');
    result += code.slice(result.length, match.index) + pattern.replace(/\bfinal\b/g, blank);
    opening.lastIndex = end;
  }
  return result + code.slice(result.length);
}

function closersOf(code: string): string {
  const open: string[] = [];
  for (const [bracket] of code.matchAll(/[()[\]{}]/g)) {
    if (bracket in CLOSERS) open.push(CLOSERS[bracket]!);
    else if (bracket === '}') open.length = Math.max(0, open.lastIndexOf(';}'));
    else if (open.at(-1) === bracket) open.pop();
  }
  return open.length === 0 ? '' : `\n${open.reverse().join('')}`;
}
