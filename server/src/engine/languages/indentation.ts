import type { Span, TextEdit } from '../syntax/edits';

/** The white space before a token that is the first on its line. It never reads further back than that space. */
export function leadingSpace(text: string, offset: number): string | undefined {
  let start = offset;
  while (text[start - 1] === ' ' || text[start - 1] === '\t') start--;
  return start === 0 || '\r\n\uFEFF'.includes(text[start - 1]!) ? text.slice(start, offset) : undefined;
}

/** One level of indentation, as the first line that opens a brace in this stretch has it. */
export function indentationStep(text: string, { start, end }: Span): string {
  const own = leadingSpace(text, start) ?? '';
  const inner = /\{[ \t]*[\r\n]+([ \t]+)\S/.exec(text.slice(start, end))?.[1] ?? '';
  return (inner.startsWith(own) && inner.slice(own.length)) || (own.includes('\t') ? '\t' : '    ');
}

/** Indents each line that starts inside a span, except blank ones and those inside `verbatim` spans, such as strings. */
export function indentLines(text: string, span: Span, step: string, verbatim: readonly Span[]): TextEdit[] {
  return [...text.slice(span.start, span.end).matchAll(/[\r\n](?=[ \t]*\S)/g)]
    .map(({ index }) => span.start + index + 1)
    .filter((offset) => !verbatim.some(({ start, end }) => start < offset && offset < end))
    .map((start) => ({ start, end: start, text: step }));
}
