import type { Span, TextEdit } from '../../../syntax/edits';
import { lineEndAt } from '../../../syntax/lines';
import { findAll, type SyntaxNode } from '../../../syntax/node';
import { indentLines, leadingSpace } from '../../indentation';

export const insertAt = (offset: number, text: string): TextEdit => ({ start: offset, end: offset, text });
export const replace = ({ start, end }: Span, text: string): TextEdit => ({ start, end, text });
export const siteOf = ({ start, end }: Span): Span => ({ start, end });

/** What parts new lines of code, `levels` deeper than a statement. Spaces do, where it shares its line with other code. */
export function lineBreaks(text: string, statement: Span, step: string): (levels: number) => string {
  const own = leadingSpace(text, statement.start);
  if (own === undefined) return () => ' ';
  const lineEnd = lineEndAt(text, statement.start);
  return (levels) => lineEnd + own + step.repeat(levels);
}

/** Indents the lines that start inside a node, but not those of a text block, whose value that could change. */
export function indent(text: string, node: SyntaxNode, step: string, span: Span = node): TextEdit[] {
  return indentLines(
    text,
    span,
    step,
    findAll(node, ({ type }) => type === 'string_literal'),
  );
}
