import type { Span } from '../../syntax/edits';

/** JLS 3.9, with the literals that look like names. */
const KEYWORDS = new Set(
  `abstract assert boolean break byte case catch char class const continue default do double else enum extends false
  final finally float for goto if implements import instanceof int interface long native new null package private
  protected public return short static strictfp super switch synchronized this throw throws transient true try void
  volatile while`.split(/\s+/),
);

/** The names that both JLS 3.8 and the grammar accept. */
const IDENTIFIER = /^(?=[\p{XIDS}_$][\p{XIDC}$]*$)[\p{L}\p{Nl}_$][\p{L}\p{Nl}\p{Nd}\p{Mn}\p{Mc}_$]*$/u;
const WORD = /[\p{XIDC}\p{Sc}]+/gu;

export function isKeyword(name: string): boolean {
  return KEYWORDS.has(name);
}

/** Why no variable can have this name, if none can. */
export function spellingRefusal(name: string): string | undefined {
  if (name === '_') return 'A variable called _ is unnamed, and can’t be used (JLS 6.1).';
  if (isKeyword(name)) return `${name} is a reserved word (JLS 3.9).`;
  if (name === 'yield') return 'yield is a keyword at the start of a statement (JLS 3.9).';
  return IDENTIFIER.test(name) ? undefined : `"${name}" is not a Java identifier (JLS 3.8).`;
}

/** The text as the compiler reads it: unicode escapes translated (JLS 3.3), and ignorable characters dropped (3.8). */
export function decode(raw: string): string {
  if (/^[\w$]*$/.test(raw)) return raw;
  return raw
    .replace(/\\\\|\\u+([\da-fA-F]{4})/g, (all, code?: string) =>
      code ? String.fromCharCode(parseInt(code, 16)) : all,
    )
    .replace(/\p{Cf}/gu, '');
}

export function nameAt(text: string, span: Span): string {
  return decode(text.slice(span.start, span.end));
}

/** Everything in a stretch that could be a name, comments and strings included. */
export function wordsIn(text: string, span: Span): Set<string> {
  return new Set(nameAt(text, span).match(WORD));
}
