import { partsOf, type SyntaxNode } from '../../syntax/node';
import type { OutlineRules } from '../outline';

export const outline: OutlineRules = {
  function: 'function_definition',
  transparent: new Set(['parameters', 'argument_list', 'expression_statement', 'parenthesized_expression', 'type']),
  atomic: new Set(),
  numbers: new Set(['integer', 'float']),
  ordered: new Set(['assignment', 'augmented_assignment', 'subscript', 'attribute', 'call', 'keyword_argument']),
  operators: new Set([
    'augmented_assignment',
    'binary_operator',
    'boolean_operator',
    'comparison_operator',
    'unary_operator',
  ]),
  omit: (node) =>
    ['string_start', 'string_end', 'escape_sequence', 'line_continuation'].includes(node.type) || isDocstring(node),
};

/** A docstring is a comment, and usually gives the function's name away. */
function isDocstring(node: SyntaxNode): boolean {
  return node.type === 'expression_statement' && partsOf(node).every((part) => part.type === 'string');
}
