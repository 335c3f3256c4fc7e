import type { SourceFunction } from '../language';
import { KEYWORDS, STATEMENT_KEYWORDS } from './keywords';
import { isNeverTaken, readDirective } from './preprocessor/directives';
import type { Lexer, Token } from './tokens';

export interface Braces {
  end: number;
  /** False if the closing brace is missing. */
  closed: boolean;
  directives: Token[];
  nested: SourceFunction[];
}

/** An `#if` that is open: the depth of braces before it, and after the first of its branches that can be compiled. */
interface Conditional {
  before: number;
  after: number | undefined;
  dead: boolean;
}

const FUNCTION_HEAD = /(?!else|return)\w+[ \t*]+\w[^;=(\r\n]{0,200}\([^;\r\n]{0,400}(?:[\r\n]|$)/y;

/**
 * Reads on to the brace that closes `open`. Of each `#if`, one branch counts, since several may open the same block.
 * `byLayout` also stops at a closing brace or a function's head in the first column.
 * Names that follow `{` or `,` are put in `constants`, for an `enum`.
 */
export function skipBraces(
  text: string,
  lexer: Lexer,
  open: Token,
  byLayout: boolean,
  constants?: Map<string, string>,
): Braces {
  const braces: Braces = { end: open.end, closed: false, directives: [], nested: [] };
  const conditionals: Conditional[] = [];
  const nested = new NestedFunctions(text, braces.nested);
  let depth = 1;
  for (let token, previous = open; (token = lexer.next());) {
    const inFirstColumn = byLayout && (text[token.start - 1] === '\n' || text[token.start - 1] === '\r');
    if (inFirstColumn && /^[;{}]$/.test(previous.text)) {
      FUNCTION_HEAD.lastIndex = token.start;
      if (FUNCTION_HEAD.test(text)) break;
    }
    braces.end = token.end;
    if (token.kind === 'directive') {
      braces.directives.push(token);
      depth = depthAfter(token, depth, conditionals);
      continue;
    }
    nested.see(token, depth);
    if (token.text === '{') depth++;
    else if (token.text === '}') {
      braces.closed = --depth <= 0 && !conditionals.some(({ dead, after }) => dead || after !== undefined);
      if (braces.closed || inFirstColumn) break;
    } else if (constants && token.kind === 'word' && /^[{,]$/.test(previous.text)) constants.set(token.text, 'object');
    previous = token;
  }
  braces.nested.sort((a, b) => a.start - b.start);
  return braces;
}

function depthAfter(token: Token, depth: number, conditionals: Conditional[]): number {
  const directive = readDirective(token.text);
  if (directive.kind === 'if') conditionals.push({ before: depth, after: undefined, dead: isNeverTaken(directive) });
  if (directive.kind !== 'else' && directive.kind !== 'endif') return depth;
  // An `#if` from before the opening brace: its other branches open the body again.
  if (conditionals.length === 0) conditionals.push({ before: 0, after: undefined, dead: false });
  const open = conditionals.at(-1)!;
  if (!open.dead) open.after ??= depth;
  open.dead = isNeverTaken(directive);
  if (directive.kind === 'else') return open.before;
  conditionals.pop();
  return open.after ?? open.before;
}

/** Spots `type name(…) {` at the start of a statement. */
class NestedFunctions {
  /** The statement's first token, while only words and stars have followed it. */
  private first: Token | undefined;
  private name: Token | undefined;
  private parentheses = 0;
  private state: 'start' | 'type' | 'parameters' | 'head' | 'other' = 'start';
  private readonly open: { fn: SourceFunction; depth: number }[] = [];

  constructor(
    private readonly text: string,
    private readonly found: SourceFunction[],
  ) {}

  see(token: Token, depth: number): void {
    const { text } = token;
    if (text === ';' || text === '{' || text === '}') {
      if (text === '{' && this.state === 'head') this.begin(this.first!, this.name!, depth + 1);
      if (text === '}' && this.open.at(-1)?.depth === depth)
        this.found.push({ ...this.open.pop()!.fn, end: token.end });
      this.state = 'start';
    } else if (this.state === 'start') {
      this.first = this.name = token;
      this.state = token.kind === 'word' && !STATEMENT_KEYWORDS.has(text) ? 'type' : 'other';
    } else if (this.state === 'type') {
      if (token.kind === 'word' || text === '*') this.name = token;
      else this.state = text === '(' && this.name !== this.first ? 'parameters' : 'other';
      this.parentheses = 1;
    } else if (this.state === 'parameters') {
      if (text === '(') this.parentheses++;
      if (text === ')' && --this.parentheses === 0) this.state = 'head';
    } else this.state = 'other';
  }

  private begin(first: Token, { kind, text: name, start, end }: Token, depth: number): void {
    // With a line end between them, the first word may be a macro and the second a loop.
    const apart = !KEYWORDS.has(first.text) && /[\r\n]/.test(this.text.slice(first.end, start));
    if (kind !== 'word' || KEYWORDS.has(name) || apart) return;
    this.open.push({ fn: { name, kind: 'function', start: first.start, end, nameSpan: { start, end } }, depth });
  }
}
