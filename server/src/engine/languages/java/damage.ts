import { countAtMost, type Span } from '../../syntax/edits';
import { closest, findAll, isError, type SyntaxNode } from '../../syntax/node';
import { isKeyword, nameAt, wordsIn } from './identifiers';
import { BLOCKS } from './nodes';

/** What ends a comment or a string for the compiler but not for the grammar: mostly unicode escapes (JLS 3.3). */
const HIDDEN_ENDS: Record<string, RegExp> = {
  line_comment: /(?<!\\)(?:\\\\)*\\u+000[ad]/i,
  block_comment: /(?:\*|\\u+002a)\\u+002f|\\u+002a\//i,
  string_literal: /(?<!\\)(?:\\\\)*\\u+00(?:22|5c)/i,
};

/** The stretches of a function whose tree can't be trusted. Everything else in it can still be edited. */
export class Damage {
  private readonly spans: Span[] = [];
  private readonly starts: number[];
  private readonly words = new Set<string>();

  constructor(text: string, root: SyntaxNode) {
    const spans = findAll(root, (node) => isFault(text, node)).map((fault) => reachOf(fault, root));
    for (const { start, end } of spans.sort((a, b) => a.start - b.start)) {
      const last = this.spans.at(-1);
      if (last && start <= last.end) last.end = Math.max(last.end, end);
      else this.spans.push({ start, end });
    }
    this.starts = this.spans.map(({ start }) => start);
    for (const span of this.spans) for (const word of wordsIn(text, span)) this.words.add(word);
  }

  get any(): boolean {
    return this.spans.length > 0;
  }

  /** Whether damaged text could declare or use this name. */
  mentions(name: string): boolean {
    return this.words.has(name);
  }

  overlaps({ start, end }: Span): boolean {
    const span = this.spans[countAtMost(this.starts, end - 1) - 1];
    return span !== undefined && span.end > start;
  }
}

function isFault(text: string, node: SyntaxNode): boolean {
  if (isError(node)) return true;
  if (node.type !== 'identifier' && node.type !== 'type_identifier') {
    return HIDDEN_ENDS[node.type]?.test(text.slice(node.start, node.end)) ?? false;
  }
  // The grammar reads a keyword as a name wherever only a name fits, as in `list. return x;`.
  const name = nameAt(text, node);
  if (!isKeyword(name)) return false;
  const parent = node.parent!;
  if (name === 'default') return parent.type !== 'switch_label';
  if (name === 'this' || name === 'super') {
    return parent.parent?.type !== 'method_reference' && parent.parent?.parent?.type !== 'constructor_body';
  }
  return true;
}

/** The statement around a fault. A loose fault may belong to the next statement, and a stray brace upsets all the rest. */
function reachOf(fault: SyntaxNode, root: SyntaxNode): Span {
  const statement = closest(fault, (node) => node === root || BLOCKS.has(node.parent!.type))!;
  const braces = fault.children.reduce((sum, { type }) => sum + Number(type === '{') - Number(type === '}'), 0);
  if (braces !== 0) return { start: statement.start, end: root.end };
  if (statement === root) {
    const body = root.children.find(({ type }) => BLOCKS.has(type));
    return { start: root.start, end: body && fault.end <= body.start ? body.start : root.end };
  }
  if (statement !== fault) return statement;
  const next = fault.parent!.children.find(({ start }) => start >= fault.end);
  return { start: fault.start, end: fault.type === 'ERROR' && next ? next.end : fault.end };
}
