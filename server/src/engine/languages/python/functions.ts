import type { Node } from 'web-tree-sitter';
import type { SourceFunction } from '../language';

/** A function's span starts at `def` or `async`, without decorators, so that its text parses alone. */
export function describeFunction(node: Node): SourceFunction | undefined {
  const name = node.childForFieldName('name');
  if (!name || name.isMissing) return undefined;
  const nameSpan = { start: name.startIndex, end: name.endIndex };
  return { name: name.text, nameSpan, kind: 'function', start: node.startIndex, end: node.endIndex };
}
