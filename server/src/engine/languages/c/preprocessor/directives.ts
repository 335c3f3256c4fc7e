import { type Token, tokenize } from '../tokens';

export interface Macro {
  name: string;
  /** Undefined for an object-like macro. */
  parameters: string[] | undefined;
  /** Whether the last parameter takes all remaining arguments. */
  variadic: boolean;
  body: Token[];
}

export interface Directive {
  /** `if` stands for `#ifdef` and `#ifndef` too, and `else` for every `#elif`. */
  kind: 'if' | 'else' | 'endif' | 'define' | 'undef' | 'include' | 'other';
  keyword: string;
  /** The first word after the keyword, or the name of a header. */
  subject: string;
  text: string;
}

const GAP = String.raw`(?:\s|\\\s|/\*[^]*?\*/)*`;
const PARTS = new RegExp(String.raw`^(?:#|%:)${GAP}(\w*)${GAP}(?:["<]([^">]*)|([^\s(/\\]*))`);

export function readDirective(text: string): Directive {
  const [, keyword = '', header, word] = PARTS.exec(text)!;
  return { kind: kindOf(keyword), keyword, subject: header ?? word ?? '', text };
}

function kindOf(keyword: string): Directive['kind'] {
  if (/^if(n?def)?$/.test(keyword)) return 'if';
  if (/^el(se|if(n?def)?)$/.test(keyword)) return 'else';
  if (/^(include(_next)?|import)$/.test(keyword)) return 'include';
  return keyword === 'endif' || keyword === 'define' || keyword === 'undef' ? keyword : 'other';
}

/** Whether no compiler takes the branch that this directive opens. */
export function isNeverTaken({ keyword, text }: Directive): boolean {
  return keyword.endsWith('if') && /if\s+0$/.test(text);
}

export function readMacro({ subject: name, text }: Directive): Macro {
  const [, , nameToken, ...rest] = tokenize(text);
  if (rest[0]?.text !== '(' || rest[0].start !== nameToken!.end) {
    return { name, parameters: undefined, variadic: false, body: rest };
  }
  const close = rest.findIndex((token) => token.text === ')');
  const list = rest.slice(1, Math.max(close, 1));
  const parameters = list.filter((token) => token.kind === 'word').map((token) => token.text);
  const variadic = list.at(-1)?.text === '...';
  if (variadic && list.at(-2)?.kind !== 'word') parameters.push('__VA_ARGS__');
  return { name, parameters, variadic, body: close < 0 ? [] : rest.slice(close + 1) };
}

/** One branch of an `#if`. Text outside every `#if` has no branch. */
export interface Branch {
  outer: Branch | undefined;
  dead: boolean;
}

/** The branch that is in force after a directive. */
export function branchAfter(directive: Directive, branch: Branch | undefined): Branch | undefined {
  if (directive.kind === 'endif') return branch?.outer;
  if (directive.kind !== 'if' && directive.kind !== 'else') return branch;
  const outer = directive.kind === 'if' ? branch : branch?.outer;
  return { outer, dead: isNeverTaken(directive) || outer?.dead === true };
}

/** Whether `outer` is compiled whenever `inner` is. */
export function encloses(outer: Branch | undefined, inner: Branch | undefined): boolean {
  while (inner && inner !== outer) inner = inner.outer;
  return inner === outer;
}
