import type { Node } from 'web-tree-sitter';
import type { Span } from '../../syntax/edits';
import type { ParsedText } from '../../syntax/tree';
import type { SourceFunction } from '../language';

const CONSTRUCTORS = ['constructor_declaration', 'compact_constructor_declaration'];

const spanOf = (node: Node): Span => ({ start: node.startIndex, end: node.endIndex });

export function findFunctions(parsed: ParsedText, within?: Span): SourceFunction[] {
  return parsed.find(['method_declaration', ...CONSTRUCTORS], within).map((node) => {
    const nameSpan = spanOf(node.childForFieldName('name')!);
    const method = node.childForFieldName('body') ? 'function' : 'abstract';
    const kind = CONSTRUCTORS.includes(node.type) ? 'constructor' : method;
    return { ...spanOf(node), name: parsed.textOf(nameSpan), nameSpan, kind };
  });
}
