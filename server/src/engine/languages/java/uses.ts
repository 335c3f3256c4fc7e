import { childOf, partsOf, type SyntaxNode } from '../../syntax/node';
import { type Bindings, constantInitializer, type Local, typeOf } from './bindings';
import { type Answer, isLiteral, mayBeConstant } from './constants';
import { nameAt } from './identifiers';
import { childOfType, labelsOf, PRIMITIVES, withoutParentheses } from './nodes';

/** Their identifiers are labels, or parts of the name of a type or package. */
const OTHER_NAMESPACES = new Set([
  'labeled_statement',
  'break_statement',
  'continue_statement',
  'scoped_identifier',
  'record_pattern',
]);
const CONSTANT_TYPES = /^(java\.lang\.)?(String|Integer|Character|Short|Byte)$/;

/** Whether an identifier that declares nothing is looked up among variables first (JLS 6.5.1). */
export function mayNameVariable(text: string, node: SyntaxNode): boolean {
  const { field } = node;
  if (field === 'name' || field === 'field' || field === 'key' || OTHER_NAMESPACES.has(node.parent!.type)) return false;
  let name = node;
  for (let outer = name.parent!; isQualifierOf(name, outer); [name, outer] = [outer, outer.parent!]) {
    // Only a type can come before `.this` or `.super`.
    if (outer.children.slice(1).some((part) => isThisOrSuper(text, part))) return false;
  }
  const parent = name.parent!;
  if (parent.type === 'method_reference') return parent.children[0] === name && parent.children.at(-1)!.type !== 'new';
  if (parent.type === 'method_invocation') return !childOfType(parent, 'super');
  if (node.type === 'identifier') return true;
  // `(a) - b` is a subtraction, though the grammar can take it for a cast (JLS 15.16).
  return parent.type === 'cast_expression' && /[-+]/.test(text.charAt(childOf(parent, 'value')!.start));
}

function isQualifierOf(name: SyntaxNode, outer: SyntaxNode): boolean {
  return (outer.type === 'field_access' || outer.type === 'scoped_type_identifier') && outer.children[0] === name;
}

function isThisOrSuper(text: string, node: SyntaxNode): boolean {
  return node.type === 'this' || (node.end - node.start === 5 && text.startsWith('super', node.start));
}

/** Whether a switch is over an enum, whose bare labels name its constants whatever is in scope (JLS 14.11.1). */
export function isOverEnum(bindings: Bindings, switchNode: SyntaxNode): Answer {
  const selector = bindings.localOf(withoutParentheses(childOf(switchNode, 'condition')!));
  const type = selector && typeOf(selector);
  const written = type && nameAt(bindings.text, type);
  if (type && written !== 'var') return PRIMITIVES.has(type.type) || CONSTANT_TYPES.test(written!) ? 'no' : 'yes';
  const constants = labelsOf(switchNode).flatMap(partsOf);
  return constants.some((it) => isLiteral(it) || /^(unary|binary|cast)_/.test(it.type)) ? 'no' : 'maybe';
}

export function mayBeConstantVariable(bindings: Bindings, local: Local): boolean {
  const value = constantInitializer(bindings.text, local);
  return value !== undefined && mayBeConstant(bindings, value);
}
