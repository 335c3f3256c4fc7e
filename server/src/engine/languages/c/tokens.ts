import { InputError } from '../../errors';
import { LIMITS } from '../../limits';
import type { Span } from '../../syntax/edits';

/** A preprocessing token (C11 6.4), or a whole directive. */
export interface Token extends Span {
  kind: 'word' | 'literal' | 'punctuator' | 'directive';
  /** Without line splices, and with digraphs spelled the usual way. */
  text: string;
  /** Set on a token that a macro made. Its span is then that of the macro's use. */
  origin: Origin | undefined;
}

export interface Origin {
  macro: string;
  /** Which definitions the macros in this one's body take; see `configurations.ts`. */
  choice: number;
  outer: Origin | undefined;
}

const SPLICE = /\\[ \t]*(?:\r\n?|\n)/g;
const SPLICE_HERE = new RegExp(SPLICE.source, 'y');
const LINE_COMMENT = /(?:[^\\\r\n]+|\\[ \t]*(?:\r\n?|\n)|\\){0,4096}/y;
const WORD_PART = /[\p{ID_Continue}\p{Extended_Pictographic}$]+|\\[uU]|(?:\\(?:\r\n?|\n))+(?=[\w$])/uy;
const NUMBER = /\.?\d(?:[eEpP][+-]|'?\w|\.){0,4096}/y;
const PUNCTUATOR = /->|\+\+|--|<<=?|>>=?|&&|\|\||##|%:%:|<[%:]|[%:]>|%:|\.\.\.|[-+*/%&|^<>=!]=|[^]/y;
const DIGRAPHS = new Map(Object.entries({ '<%': '{', '%>': '}', '<:': '[', ':>': ']', '%:': '#', '%:%:': '##' }));

const isDigit = (code: number): boolean => code >= 48 && code <= 57;
const isQuote = (code: number): boolean => code === 34 || code === 39;
const isAsciiWordPart = (code: number): boolean =>
  (code >= 97 && code <= 122) || (code >= 65 && code <= 90) || code === 95 || isDigit(code);

/** By character code, the punctuators that begin no longer one. */
const LONE = Array.from({ length: 128 }, (_, code) => /[(),;{}[\]]/.exec(String.fromCharCode(code))?.[0]);

/** Reads tokens one at a time, so that a large file is never held as tokens. Any text can be read. */
export class Lexer {
  /** Whether the token being read may hold a line splice. */
  private spliced = false;

  constructor(
    private readonly text: string,
    private at = 0,
    private atLineStart = true,
  ) {}

  /** Where the last token ended, or else where reading began. */
  get offset(): number {
    return this.at;
  }

  next(): Token | undefined {
    this.skipSpace();
    const mayBeDirective = this.atLineStart;
    const token = this.read();
    if (!mayBeDirective || token?.text !== '#') return token;
    let { end } = token;
    for (this.skipSpace(); !this.atLineStart && this.read(); this.skipSpace()) end = this.at;
    return { kind: 'directive', text: this.text.slice(token.start, end), start: token.start, end, origin: undefined };
  }

  private skipSpace(): void {
    const { text } = this;
    while (this.at < text.length) {
      const code = text.charCodeAt(this.at);
      if (code === 10 || code === 13) this.atLineStart = true;
      if (code <= 32 || (code > 127 && /\s/.test(text[this.at]!))) this.at++;
      else if (code === 47 && text[this.at + 1] === '*') {
        const close = text.indexOf('*/', this.at + 2);
        this.at = close < 0 ? text.length : close + 2;
      } else if (code === 47 && text[this.at + 1] === '/') while (this.take(LINE_COMMENT));
      else if (code !== 92 || !this.take(SPLICE_HERE)) return;
    }
  }

  private read(): Token | undefined {
    const { text, at: start } = this;
    if (start >= text.length) return undefined;
    this.atLineStart = false;
    const first = text.charCodeAt(start);
    const lone = first < 128 ? LONE[first] : undefined;
    if (lone) return { kind: 'punctuator', text: lone, start, end: ++this.at, origin: undefined };
    let kind: Token['kind'] = 'punctuator';
    this.spliced = false;
    if (isDigit(first === 46 ? text.charCodeAt(start + 1) : first)) {
      kind = 'literal';
      this.take(NUMBER);
    } else if (isQuote(first) || this.takeWord()) {
      const quoted = isQuote(text.charCodeAt(this.at)) && /^(u8?|[UL])?$/.test(text.slice(start, this.at));
      kind = quoted ? 'literal' : 'word';
      if (quoted) this.takeQuoted();
    } else this.take(PUNCTUATOR);

    let spelling = text.slice(start, this.at);
    if (kind === 'punctuator') spelling = DIGRAPHS.get(spelling) ?? spelling;
    else if (this.spliced) spelling = spelling.replace(SPLICE, '');
    return { kind, text: spelling, start, end: this.at, origin: undefined };
  }

  private takeWord(): boolean {
    const start = this.at;
    for (;;) {
      let { at } = this;
      let code = this.text.charCodeAt(at);
      while (isAsciiWordPart(code)) code = this.text.charCodeAt(++at);
      this.at = at;
      if (!(code > 127 || code === 36 || code === 92) || !this.take(WORD_PART)) return at > start;
      this.spliced = true;
    }
  }

  /** A literal that is not closed ends with its line, as in prose under `#if 0`. */
  private takeQuoted(): void {
    const quote = this.text[this.at++];
    for (let next; (next = this.text[this.at]) !== undefined && next !== '\n' && next !== '\r';) {
      if (next !== '\\') this.at++;
      else if (this.take(SPLICE_HERE)) this.spliced = true;
      else this.at = Math.min(this.at + 2, this.text.length);
      if (next === quote) return;
    }
  }

  private take(pattern: RegExp): boolean {
    pattern.lastIndex = this.at;
    if (!pattern.test(this.text) || pattern.lastIndex === this.at) return false;
    this.at = pattern.lastIndex;
    return true;
  }
}

/** The tokens of a stretch of text that does not begin with a directive. */
export function tokenize(text: string, { start, end }: Span = { start: 0, end: text.length }): Token[] {
  const lexer = new Lexer(text, start, false);
  const tokens: Token[] = [];
  for (let token; (token = lexer.next()) && token.start < end;) tokens.push(token);
  return tokens;
}

export function checkNesting(depth: number): void {
  if (depth > LIMITS.nesting) {
    throw new InputError(`The function nests deeper than the limit of ${LIMITS.nesting} levels.`);
  }
}

/** Tokens with their brackets paired. Ranges of them are given as indexes, `to` being exclusive. */
export class TokenList {
  /** For each bracket, the index of the other one, or -1. A `{` that is never closed pairs with the list's length. */
  readonly partners: Int32Array;
  readonly depth: number = 0;

  constructor(readonly tokens: readonly Token[]) {
    this.partners = new Int32Array(tokens.length).fill(-1);
    const open: number[] = [];
    for (let index = 0; index < tokens.length; index++) {
      const { kind, text } = tokens[index]!;
      if (kind !== 'punctuator') continue;
      if (text === '(' || text === '[' || text === '{') this.depth = Math.max(this.depth, open.push(index));
      else if (text === ')' || text === ']' || text === '}') {
        // Braces win, so that a half-typed call spoils only its own block.
        while (text === '}' && open.length > 0 && this.text(open.at(-1)!) !== '{') open.pop();
        if (this.text(open.at(-1) ?? -1) !== (text === ')' ? '(' : text === ']' ? '[' : '{')) continue;
        this.partners[index] = open.at(-1)!;
        this.partners[open.pop()!] = index;
      }
    }
    for (const index of open) if (this.text(index) === '{') this.partners[index] = tokens.length;
  }

  /** Empty outside the list. */
  text(index: number): string {
    return index >= 0 && index < this.tokens.length ? this.tokens[index]!.text : '';
  }

  isWord(index: number): boolean {
    return this.tokens[index]?.kind === 'word';
  }

  /** Whether a pair of parentheses opens here. */
  isGroup(index: number): boolean {
    return this.text(index) === '(' && this.partners[index]! > index;
  }

  /** The index past this token, or past all that it brackets. */
  after(index: number): number {
    return Math.max(index, this.partners[index] ?? -1) + 1;
  }

  /** The first such token outside brackets, or else `to`. */
  find(text: string, from: number, to: number): number {
    let index = from;
    while (index < to && this.text(index) !== text) index = this.after(index);
    return Math.min(index, to);
  }

  split(separator: string, from: number, to: number): [from: number, to: number][] {
    const parts: [number, number][] = [];
    for (let start = from; start <= to; start = parts.at(-1)![1] + 1)
      parts.push([start, this.find(separator, start, to)]);
    return parts;
  }

  /** The comma-separated parts between a bracket and its partner. */
  itemsOf(open: number): [from: number, to: number][] {
    return this.split(',', open + 1, this.partners[open]!);
  }

  texts(from: number, to: number): string[] {
    return this.tokens.slice(from, to).map(({ text }) => text);
  }
}
