import { childOf, partsOf, type SyntaxNode } from '../../syntax/node';
import {
  binary,
  booleanOf,
  characterOf,
  type Constant,
  isInteger,
  isPlainlyQuoted,
  suffixedNumberOf,
  truthOf,
  unary,
} from '../constants';

/**
 * The type and value of an expression of literals and operators, if it is certain to compile and is defined. It takes
 * `true`, `false` and `NULL` to be the standard ones: whether their headers are included is for the caller to check.
 */
export function evaluate(text: string, node: SyntaxNode): Constant | undefined {
  const source = text.slice(node.start, node.end);
  const operator = childOf(node, 'operator')?.type ?? '';
  const [first, second] = isOperation(node) ? partsOf(node).map((part) => evaluate(text, part)) : [];
  switch (node.type) {
    case 'true':
    case 'false':
      // The grammar takes TRUE and FALSE for these too.
      return source === node.type ? asInt(booleanOf(source === 'true')) : undefined;
    case 'null':
      return source === 'NULL' ? { kind: 'null' } : undefined;
    case 'string_literal':
    case 'char_literal':
      return literalOf(source);
    case 'number_literal': {
      // The grammar reads a sign as part of the number.
      const number = literalOf(source.replace(/^[-+]/, ''));
      return number && source.startsWith('-') ? unary('-', number) : number;
    }
    case 'parenthesized_expression':
      return first;
    case 'unary_expression': {
      const operand = operator === '!' ? asBoolean(first) : first;
      return operand && asInt(unary(operator, operand));
    }
    case 'binary_expression': {
      const [left, right] = operator === '&&' || operator === '||' ? [first, second].map(asBoolean) : [first, second];
      return left && right && asInt(binary(operator, left, right));
    }
    default:
      return undefined;
  }
}

/** One token. An unsigned number keeps no value, since it would change the meaning of a comparison (C11 6.3.1.8). */
export function literalOf(token: string): Constant | undefined {
  if (token.startsWith('"')) return isPlainlyQuoted(token) ? { kind: 'string' } : undefined;
  if (token.startsWith("'")) return characterOf(token);
  const suffix = /(?:[uU](?:ll|LL|[lL])?|ll|LL)$/.exec(token)?.[0];
  if (!suffix) return suffixedNumberOf(token);
  const stem = token.slice(0, -suffix.length);
  const number = /[lL]$/.test(stem) ? undefined : suffixedNumberOf(stem);
  return number && isInteger(number) ? { kind: 'long' } : undefined;
}

/** A string is a pointer that isn't null, as in `assert(1 && "why")`. */
export function conditionOf(constant: Constant | undefined): boolean | undefined {
  return constant?.kind === 'string' || truthOf(constant);
}

function isOperation({ type }: SyntaxNode): boolean {
  return type === 'parenthesized_expression' || type === 'unary_expression' || type === 'binary_expression';
}

function asBoolean(constant: Constant | undefined): Constant | undefined {
  const truth = conditionOf(constant);
  return truth === undefined ? undefined : booleanOf(truth);
}

/** C's comparisons give an `int`. */
function asInt(constant: Constant | undefined): Constant | undefined {
  return constant?.kind === 'boolean' ? { ...constant, kind: 'int' } : constant;
}
