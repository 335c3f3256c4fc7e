import { childOf, partsOf, type SyntaxNode } from '../../syntax/node';
import { type Bindings, constantInitializer } from './bindings';
import { nameAt } from './identifiers';
import { hasModifier, headOf, withoutParentheses } from './nodes';

/** `maybe` is for what depends on a constant that this file doesn't show, or that isn't worth evaluating. */
export type Answer = 'yes' | 'no' | 'maybe';

const OPERATORS = new Set(['parenthesized_expression', 'unary_expression', 'binary_expression', 'ternary_expression']);

export function isLiteral({ type }: SyntaxNode): boolean {
  return type === 'true' || type === 'false' || /^(?!null|class).*_literal$/.test(type);
}

/** Whether a loop's condition is a constant expression with the value true. */
export function isAlwaysTrue(bindings: Bindings, condition: SyntaxNode | undefined): Answer {
  if (!condition) return 'yes';
  const expression = withoutParentheses(condition);
  const local = bindings.localOf(expression);
  const { type } = (local && constantInitializer(bindings.text, local)) ?? expression;
  if (type === 'true') return 'yes';
  return type !== 'false' && mayBeConstant(bindings, expression) ? 'maybe' : 'no';
}

/** False for what is certainly not a constant expression (JLS 15.29). */
export function mayBeConstant(bindings: Bindings, expression: SyntaxNode): boolean {
  const outsiders: SyntaxNode[] = [];
  const pending = new Set([expression]);
  for (const node of pending) {
    if (OPERATORS.has(node.type)) for (const part of partsOf(node)) pending.add(part);
    else if (node.type === 'cast_expression') pending.add(childOf(node, 'value')!);
    else if (!isLiteral(node)) {
      const head = headOf(node);
      if (head.type !== 'identifier') return false;
      const local = bindings.localOf(head);
      const value = local && head === node && constantInitializer(bindings.text, local);
      if (value) pending.add(value);
      else if (local) return false;
      else outsiders.push(node);
    }
  }
  // Last, because this looks outside the function.
  return outsiders.every((node) => mayBeConstantField(bindings, node));
}

function mayBeConstantField({ text, classes }: Bindings, name: SyntaxNode): boolean {
  const head = headOf(name);
  const field = classes.fieldAround(head, nameAt(text, head));
  if (typeof field !== 'object' || !field.declaration) return true;
  const { declaration, value } = field;
  const isFinal = declaration.type === 'constant_declaration' || hasModifier(declaration, 'final');
  return head === name && isFinal && value !== undefined && !/invocation|creation/.test(value.type);
}
