import type { TokenSequence } from './subtokens';

/** CONCODE's markers, runs of capitals, words with their digits, and runs of anything else. */
const PIECE = /concode_[a-z_]+|[A-Z]+(?![a-z])|[A-Z]?[a-z]+\d*|\d+|[^\sA-Za-z\d]+/g;
const MARK = /^<(\+?)(Cap|CAPS)?>$/;

/**
 * Splits CONCODE's space-separated text into lower-case pieces, with marks that keep what that loses: `<Cap>` and
 * `<CAPS>` give the next piece's case, and a `+` joins it to the one before. So a model can copy a name that it has
 * never seen, piece by piece: `maxSize` is `max`, `<+Cap>`, `size`.
 */
export function wordSequence(text: string, window = Infinity): TokenSequence {
  const tokens: string[] = [];
  let end = -1;
  for (const { 0: piece, index } of text.matchAll(PIECE)) {
    const casing = /^[A-Z]{2}/.test(piece) ? 'CAPS' : /^[A-Z]/.test(piece) ? 'Cap' : '';
    const mark = (index === end ? '+' : '') + casing;
    if (tokens.length + (mark ? 2 : 1) > window) return { tokens, truncatedAt: index };
    if (mark) tokens.push(`<${mark}>`);
    // A backslash keeps punctuation such as `<+>` from being read as a mark.
    tokens.push(casing ? piece.toLowerCase() : /^[<\\].*>$/.test(piece) ? `\\${piece}` : piece);
    end = index + piece.length;
  }
  return { tokens };
}

/** Undoes `wordSequence`, with single spaces between words. */
export function joinWords(tokens: readonly string[]): string {
  let text = '';
  let mark: RegExpExecArray | null = null;
  for (const token of tokens) {
    const next = MARK.exec(token);
    if (!next) {
      const capitals = mark?.[2] === 'CAPS' ? token.length : mark?.[2] ? 1 : 0;
      const piece = /^\\.*>$/.test(token) ? token.slice(1) : token;
      text += (mark?.[1] || !text ? '' : ' ') + piece.slice(0, capitals).toUpperCase() + piece.slice(capitals);
    }
    mark = next;
  }
  return text;
}
