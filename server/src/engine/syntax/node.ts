import type { Span } from './edits';

/**
 * A syntax node copied out of tree-sitter. It is ordinary JavaScript, so it is quick to read and needs no freeing.
 * A copied tree is at most `LIMITS.nesting` deep: recursion of up to four calls a level fits the stack.
 */
export interface SyntaxNode extends Span {
  type: string;
  /** The field of the parent that holds this node. */
  field: string | undefined;
  /** False for punctuation and keywords. */
  named: boolean;
  /** A token that the parser made up to recover from an error. Text that it skipped has the type `ERROR`. */
  missing: boolean;
  parent: SyntaxNode | undefined;
  children: SyntaxNode[];
}

export function childOf(node: SyntaxNode, field: string): SyntaxNode | undefined {
  return node.children.find((child) => child.field === field);
}

export function childrenOf(node: SyntaxNode, field: string): SyntaxNode[] {
  return node.children.filter((child) => child.field === field);
}

/** Named children, without comments. */
export function partsOf(node: SyntaxNode): SyntaxNode[] {
  return node.children.filter((child) => child.named && !isComment(child));
}

export function isComment(node: SyntaxNode): boolean {
  return node.type.endsWith('comment');
}

export function isError(node: SyntaxNode): boolean {
  return node.missing || node.type === 'ERROR';
}

/** The node and all below it that pass `test`, in source order. */
export function findAll(root: SyntaxNode, test: (node: SyntaxNode) => boolean): SyntaxNode[] {
  const found: SyntaxNode[] = [];
  const visit = (node: SyntaxNode): void => {
    if (test(node)) found.push(node);
    for (const child of node.children) visit(child);
  };
  visit(root);
  return found;
}

export function closest(node: SyntaxNode | undefined, test: (node: SyntaxNode) => boolean): SyntaxNode | undefined {
  while (node && !test(node)) node = node.parent;
  return node;
}
