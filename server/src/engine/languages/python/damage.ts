import type { Span } from '../../syntax/edits';
import { indentationAt } from '../../syntax/lines';
import { findAll, isError, type SyntaxNode } from '../../syntax/node';
import { wordsOf } from './identifiers';

/** What syntax errors leave unknown about a function. */
export interface Damage {
  /** The start of the first line with an error. From here on, the tree may not show where statements begin. */
  start: number;
  /** The words on lines with errors, any of which may be a mention that the tree lacks. */
  words: Set<string>;
  /** Whether the errors may hide a whole scope, or a lookup by name. */
  total: boolean;
}

const FAR_REACHING = ['def', 'class', 'locals', 'vars', 'dir', 'eval', 'exec', 'f_locals'];

export function findDamage(root: SyntaxNode, text: string, hasError: boolean): Damage | undefined {
  // Python ends a line at a lone CR, and the grammar doesn't.
  if (/\r[^\n]/.test(text.slice(root.start, root.end))) return { start: root.start, words: new Set(), total: true };

  const spans: Span[] = hasError ? findAll(root, isError) : [];
  const end = endByIndentation(root, text);
  if (end > root.end) spans.push({ start: root.end, end });
  // The parser can also make up a line end or a dedent, which the tree doesn't show.
  if (hasError && spans.length === 0) spans.push(root);
  if (spans.length === 0) return undefined;

  const words = new Set<string>();
  let covered = 0;
  for (const span of spans) {
    if (span.end <= covered) continue;
    const start = Math.max(covered, text.lastIndexOf('\n', span.start - 1) + 1);
    covered = (text.indexOf('\n', span.end) + 1 || text.length + 1) - 1;
    for (const word of wordsOf(text.slice(start, covered))) words.add(word);
  }
  const start = text.lastIndexOf('\n', spans[0]!.start - 1) + 1;
  return { start, words, total: FAR_REACHING.some((word) => words.has(word)) };
}

/** Where the body ends by the look of it. After an error, the parser may have closed the function too soon. */
function endByIndentation(root: SyntaxNode, text: string): number {
  const depth = indentationAt(text, root.start).length;
  const lines = /([ \t]*)([^\n]*)\n?/y;
  let end = root.end;
  for (lines.lastIndex = root.end; lines.lastIndex < text.length;) {
    const { 1: indentation, 2: rest, index } = lines.exec(text)!;
    if (/^\s*(?:#|$)/.test(rest!)) continue;
    if (index > root.end && indentation!.length <= depth && !/^[)\]}]/.test(rest!)) break;
    end = index + indentation!.length + rest!.length;
  }
  return end;
}
