import type { Span } from '../syntax/edits';

export const UNKNOWN = '<unk>';
export const END = '<end>';
export const NUMBER = '<num>';
/** Stands in for the name that a names model has to predict. */
export const OWN_NAME = '<name>';

/** code2seq reads the sum of a name's first five subtokens. */
export const SUMMED_SUBTOKENS = 5;

/** Runs of capitals, capitalised or lower-case words, and words of scripts without case. */
const WORD = /\p{Lu}+(?![\p{Ll}\p{M}])|\p{Lu}?[\p{Ll}\p{M}]+|[\p{Lo}\p{Lm}\p{Lt}][\p{Lo}\p{Lm}\p{M}]*/gu;
const OPERATOR = /->|\+\+|--|&&|\|\||<<=?|>>=?|[-+*/%&|^<>=!]=|\/\*|\*\/|\/\//u;
const TOKEN = new RegExp(`${WORD.source}|\\d+|${OPERATOR.source}|[^\\s_]`, 'gu');

/** Splits a name as code2seq does: at case changes, and at anything but a letter. `utf8Buf2` gives `utf`, `buf`. */
export function subtokensOf(name: string): string[] {
  return name.match(WORD)?.map((word) => word.toLowerCase()) ?? [];
}

export interface TokenSequence {
  tokens: string[];
  /** Where the first token past the window starts. */
  truncatedAt?: number;
}

/**
 * The subtokens, numbers and punctuation of any text, comments and strings included. It needs no parse, and white space
 * leaves no trace: in Devign, a function without blank lines is nearly always labelled defective.
 */
export function tokenSequence(text: string, window: number, ownName?: Span): TokenSequence {
  const tokens: string[] = [];
  TOKEN.lastIndex = 0;
  for (let match; (match = TOKEN.exec(text)); ) {
    if (tokens.length === window) return { tokens, truncatedAt: match.index };
    if (ownName && match.index >= ownName.start && match.index < ownName.end) {
      tokens.push(OWN_NAME);
      TOKEN.lastIndex = ownName.end;
    } else tokens.push(match[0].toLowerCase());
  }
  return { tokens };
}
