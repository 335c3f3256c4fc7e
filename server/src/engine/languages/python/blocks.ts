import { indentationAt } from '../../syntax/lines';
import type { SyntaxNode } from '../../syntax/node';
import { blockOf, enclosingNodes, isFiller, isLoop, operandsOf } from './grammar';

/** CPython's CO_MAXBLOCKS, less one for the block that it puts around a generator. */
const MOST_BLOCKS = 19;
/** CPython's MAXINDENT, less one for the module. */
const MOST_INDENTS = 99;

/** The most entries that a statement puts on the compiler's block stack. A `try` needs three for its handlers. */
export function blocksOf(node: SyntaxNode): number {
  if (node.type === 'with_statement') return operandsOf(operandsOf(node)[0]).length;
  if (node.type === 'try_statement') return 3;
  return isLoop(node) ? 1 : 0;
}

/** Whether CPython would still compile this statement with more blocks, and a deeper indentation, at its place. */
export function hasRoom(statement: SyntaxNode, indentation: string, blocks: number): boolean {
  const used = enclosingNodes(statement).reduce((sum, node) => sum + blocksOf(node), 0);
  let indents = 0;
  for (let node: SyntaxNode | undefined = statement; node; node = node.parent) if (node.type === 'block') indents++;
  // Classes and blocks around the outermost function are not in the tree; each takes a character of indentation.
  return used + blocks <= MOST_BLOCKS && (indentation.length < MOST_INDENTS - blocks || indents < MOST_INDENTS / 2);
}

/** One level of indentation, as this function writes it. */
export function indentStep(fn: SyntaxNode, text: string): string {
  const first = blockOf(fn)!.children.find((child) => !isFiller(child));
  return indentationAt(text, first!.start).slice(indentationAt(text, fn.start).length) || '    ';
}
