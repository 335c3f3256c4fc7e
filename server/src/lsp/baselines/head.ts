import type { SourceFunction } from '../../engine/languages/language';

/** What may stand between a name and its parameters: a comment, type parameters, or the bracket of C's `(name)(…)`. */
const UP_TO_PARAMETERS = /\s*(?:(?:\)|\[[^\n]{0,200}?\]|\/\*[^\n]{0,200}?\*\/)\s*){0,3}\(/y;

/** The offsets of the two parentheses that follow a name. There are none where half-typed text comes between. */
export function parenthesesAfter(text: string, nameEnd: number, end: number): [number, number] | [] {
  UP_TO_PARAMETERS.lastIndex = nameEnd;
  if (!UP_TO_PARAMETERS.test(text)) return [];
  const open = UP_TO_PARAMETERS.lastIndex - 1;
  for (let at = open, depth = 0; at < end; at++) {
    if (text[at] === '(') depth++;
    else if (text[at] === ')' && --depth === 0) return [open, at];
  }
  return [];
}

/** A function's name and parameters. */
export interface Head {
  /** The offsets of its name and of its two parentheses. */
  marks: number[];
  /** Without white space. */
  text: string;
}

export function headOf(text: string, { nameSpan, end }: SourceFunction): Head {
  const parentheses = parenthesesAfter(text, nameSpan.end, end);
  const last = parentheses[1] ?? nameSpan.end - 1;
  return { marks: [nameSpan.start, ...parentheses], text: squeezed(text.slice(nameSpan.start, last + 1)) };
}

/** What stays the same when code is indented, formatted or given other line ends. */
export function squeezed(text: string): string {
  return text.replace(/\s+/g, '');
}
