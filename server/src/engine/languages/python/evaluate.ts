import { childOf, childrenOf, type SyntaxNode } from '../../syntax/node';
import { binary, booleanOf, type Constant, isInteger, isPlainlyQuoted, numberOf, truthOf, unary } from '../constants';
import { operandsOf } from './grammar';

const OPERATIONS = /^(?:parenthesized_expression|(?:unary|not|binary|boolean|comparison)_operator)$/;

/** The type and value of an expression of literals and operators, if it is certain not to raise. */
export function evaluate(text: string, node: SyntaxNode): Constant | undefined {
  const source = text.slice(node.start, node.end);
  const operator = childOf(node, 'operator')?.type ?? '';
  const operands = OPERATIONS.test(node.type) ? operandsOf(node).map((part) => evaluate(text, part)) : [];
  if (!operands.every((operand) => operand !== undefined)) return undefined;
  const [first, second] = operands;
  switch (node.type) {
    case 'true':
    case 'false':
      return booleanOf(node.type === 'true');
    case 'none':
      return { kind: 'null' };
    case 'string':
      return isPlainlyQuoted(source) ? { kind: 'string' } : undefined;
    case 'integer':
    case 'float':
      return numberOf(source.replace(/(?<=\d)_(?=\d)/g, ''));
    case 'parenthesized_expression':
      return first;
    case 'unary_operator':
      return unary(operator, first!);
    case 'not_operator': {
      const truth = conditionOf(first);
      return truth === undefined ? undefined : booleanOf(!truth);
    }
    case 'boolean_operator': {
      // `and` and `or` give one of their operands.
      const truth = conditionOf(first);
      if (truth === undefined) return undefined;
      return truth === (operator === 'or') ? first : second;
    }
    case 'binary_operator':
      return arithmetic(operator, first!, second!);
    case 'comparison_operator':
      return comparison(childrenOf(node, 'operators'), operands);
    default:
      return undefined;
  }
}

export function conditionOf(constant: Constant | undefined): boolean | undefined {
  return constant?.kind === 'null' ? false : truthOf(constant);
}

function arithmetic(operator: string, left: Constant, right: Constant): Constant | undefined {
  if (left.kind === 'string' && right.kind === 'string') return operator === '+' ? left : undefined;
  // `//` is the other languages' division of integers, and `/` always gives a float.
  if (operator === '//') return isInteger(left) && isInteger(right) ? binary('/', left, right) : undefined;
  return binary(operator, operator === '/' && isInteger(left) ? { kind: 'double' } : left, right);
}

/** `1 < 2 < 3` is two comparisons. */
function comparison(operators: SyntaxNode[], operands: Constant[]): Constant | undefined {
  if (operators.length !== operands.length - 1) return undefined;
  const truths = operators.map(({ type }, at) => truthOf(binary(type, operands[at]!, operands[at + 1]!)));
  return truths.includes(undefined) ? undefined : booleanOf(truths.every(Boolean));
}
