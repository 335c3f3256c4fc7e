import { childOf, isComment, type SyntaxNode } from '../../syntax/node';

export const COMPREHENSIONS = new Set([
  'list_comprehension',
  'set_comprehension',
  'dictionary_comprehension',
  'generator_expression',
]);

/** Comments and backslashes, which can stand between any two tokens. */
export function isFiller(node: SyntaxNode): boolean {
  return isComment(node) || node.type === 'line_continuation';
}

export function operandsOf(node: SyntaxNode | undefined): SyntaxNode[] {
  return node?.children.filter((child) => child.named && !isFiller(child)) ?? [];
}

/** The block of a function, a loop, or one clause of a compound statement. */
export function blockOf(node: SyntaxNode): SyntaxNode | undefined {
  return node.children.find((child) => child.type === 'block');
}

export function hasToken(node: SyntaxNode, token: string): boolean {
  return node.children.some((child) => child.type === token);
}

export function unwrapped(node: SyntaxNode): SyntaxNode {
  while (node.type === 'parenthesized_expression' && operandsOf(node).length === 1) node = operandsOf(node)[0]!;
  return node;
}

export function isDefinition(node: SyntaxNode): boolean {
  return node.type === 'function_definition' || node.type === 'class_definition';
}

export function isLoop(node: SyntaxNode): boolean {
  return node.type === 'for_statement' || node.type === 'while_statement';
}

/** A statement that is only a string. First in a body, it is the docstring. */
export function isBareString(statement: SyntaxNode): boolean {
  const [value, ...rest] = statement.type === 'expression_statement' ? operandsOf(statement) : [];
  return value !== undefined && rest.length === 0 && unwrapped(value).type.endsWith('string');
}

/** The call that calls this expression, if it is called on the spot. */
export function callOf(callee: SyntaxNode): SyntaxNode | undefined {
  while (callee.parent?.type === 'parenthesized_expression') callee = callee.parent;
  return callee.field === 'function' ? callee.parent : undefined;
}

export function argumentsOf(call: SyntaxNode): SyntaxNode[] {
  const list = childOf(call, 'arguments');
  return list?.type === 'generator_expression' ? [list] : operandsOf(list);
}

/** The value in the statement `target = value`, which has no second target. */
export function valueAssignedTo(target: SyntaxNode): SyntaxNode | undefined {
  const assignment = target.parent;
  if (target.field !== 'left' || assignment?.type !== 'assignment') return undefined;
  const value = childOf(assignment, 'right');
  return assignment.parent?.type === 'expression_statement' && value?.type !== 'assignment' ? value : undefined;
}

/** The nodes around this one, innermost first, up to but not including the function or class that holds it. */
export function enclosingNodes(node: SyntaxNode): SyntaxNode[] {
  const found = [];
  for (let outer = node.parent; outer && !isDefinition(outer); outer = outer.parent) found.push(outer);
  return found;
}

/** The identifier that a parameter declares; nothing for `/` and a bare `*`. */
export function parameterName(parameter: SyntaxNode): SyntaxNode | undefined {
  let node: SyntaxNode | undefined = parameter;
  while (node && node.type !== 'identifier') node = operandsOf(node)[0];
  return node;
}
