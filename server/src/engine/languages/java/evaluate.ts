import { childOf, partsOf, type SyntaxNode } from '../../syntax/node';
import { binary, booleanOf, characterOf, type Constant, isPlainlyQuoted, suffixedNumberOf, unary } from '../constants';

/** The type and value of an expression of literals and operators, if it is certain to compile and can't throw. */
export function evaluate(text: string, node: SyntaxNode): Constant | undefined {
  const source = text.slice(node.start, node.end);
  const operator = childOf(node, 'operator')?.type ?? '';
  const [first, second] = isOperation(node) ? partsOf(node).map((part) => evaluate(text, part)) : [];
  switch (node.type) {
    case 'true':
    case 'false':
      return booleanOf(node.type === 'true');
    case 'null_literal':
      return { kind: 'null' };
    case 'string_literal':
      return isPlainlyQuoted(source) ? { kind: 'string' } : undefined;
    case 'character_literal':
      return characterOf(source);
    case 'decimal_integer_literal':
    case 'hex_integer_literal':
    case 'decimal_floating_point_literal':
      return numberOf(source);
    case 'parenthesized_expression':
      return first;
    case 'unary_expression':
      return first && unary(operator, first);
    case 'binary_expression':
      if (!first || !second) return undefined;
      if (operator === '+' && (first.kind === 'string' || second.kind === 'string')) return { kind: 'string' };
      return binary(operator, first, second);
    default:
      return undefined;
  }
}

function isOperation({ type }: SyntaxNode): boolean {
  return type === 'parenthesized_expression' || type === 'unary_expression' || type === 'binary_expression';
}

/** Underscores may stand between digits, and a `long` needs its `L` (JLS 3.10.1). */
function numberOf(literal: string): Constant | undefined {
  const number = suffixedNumberOf(literal.replace(/(?<=\d)_(?=\d)/g, ''));
  return number?.kind === 'long' && !/l$/i.test(literal) ? undefined : number;
}
