import type { Node } from 'web-tree-sitter';
import { InputError } from '../../errors';
import { LIMITS } from '../../limits';
import type { Span } from '../../syntax/edits';
import type { ParsedText } from '../../syntax/tree';
import type { SourceFunction } from '../language';

/** A function's span starts at `def` or `async`, without decorators, so that its text parses alone. */
export function findFunctions(parsed: ParsedText, within?: Span): SourceFunction[] {
  return parsed.find(['function_definition'], within).flatMap((node): SourceFunction[] => {
    const name = node.childForFieldName('name');
    if (!name || name.isMissing) return [];
    const nameSpan = { start: name.startIndex, end: name.endIndex };
    // The grammar counts the CR of a CRLF as part of a comment.
    const end = node.endIndex - (parsed.text[node.endIndex - 1] === '\r' ? 1 : 0);
    if (within && (end < within.start || within.end < node.startIndex)) return [];
    return [{ name: parsed.textOf(nameSpan), nameSpan, kind: 'function', start: node.startIndex, end }];
  });
}

/** From the root down to the node's parent. Tree-sitter's `parent` would start from the root at every step. */
export function ancestorsOf(parsed: ParsedText, node: Node): Node[] {
  const ancestors = [];
  for (let outer: Node | null = parsed.root; outer && outer.id !== node.id; outer = outer.childWithDescendant(node)) {
    if (ancestors.push(outer) > LIMITS.nesting) {
      throw new InputError(`The file nests deeper than the limit of ${LIMITS.nesting} levels.`);
    }
  }
  return ancestors;
}
