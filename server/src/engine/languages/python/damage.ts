import type { Node } from 'web-tree-sitter';
import type { Span } from '../../syntax/edits';
import { indentationAt } from '../../syntax/lines';
import { childOf, findAll, isError, type SyntaxNode } from '../../syntax/node';
import type { ParsedText } from '../../syntax/tree';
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

const TOKENS = new RegExp(
  [
    /(?<comment>#.*)/,
    /\n(?<indentation>[ \t]*)(?=[^\s#])(?=(?<definition>(?:async )?def |class )|)/,
    /(?<triple>"""|'{3})[^]*?(?<!\\)(?:\\\\)*\k<triple>/,
    /(?<quote>["'])(?:\\\r?\n|.)*?(?<!\\)(?:\\\\)*\k<quote>/,
    /(?<open>[([{])|(?<close>[)\]}])|\\\r?\n|\w+|\S/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);

/** `node` is the outermost function in the parser's tree, and `root` is its copy. */
export function findDamage({ text, root: file }: ParsedText, { hasError }: Node, root: SyntaxNode): Damage | undefined {
  // Python ends a line at a lone CR, and the patterns that lay out our edits don't.
  if (/\r[^\n]/.test(text.slice(root.start, root.end))) return { start: root.start, words: new Set(), total: true };
  if (!file.hasError) return undefined;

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

/**
 * Where the body ends by Python's own rule: before the first line outside brackets that is indented no deeper than the
 * `def`. The parser can close a function too soon, even in valid code, at a line in brackets that is indented less.
 */
function endByIndentation(root: SyntaxNode, text: string): number {
  const depth = indentationAt(text, root.start).length;
  const tokens = new RegExp(TOKENS);
  tokens.lastIndex = (childOf(root, 'definition') ?? root).start;
  let brackets = 0;
  let end = tokens.lastIndex;
  for (let token = tokens.exec(text); token; token = tokens.exec(text)) {
    const { comment, indentation, definition, open, close } = token.groups!;
    if (indentation !== undefined && indentation.length <= depth && (brackets <= 0 || definition)) break;
    brackets += open ? 1 : close ? -1 : 0;
    if (!comment && indentation === undefined) end = tokens.lastIndex;
  }
  return end;
}
