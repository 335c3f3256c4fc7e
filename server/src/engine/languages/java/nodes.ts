import { childOf, isComment, partsOf, type SyntaxNode } from '../../syntax/node';

export const TYPE_DECLARATIONS = new Set([
  'class_declaration',
  'interface_declaration',
  'enum_declaration',
  'record_declaration',
  'annotation_type_declaration',
]);
export const CLASS_BODIES = new Set(['class_body', 'interface_body', 'enum_body', 'annotation_type_body']);
export const FIELDS = new Set(['field_declaration', 'constant_declaration', 'enum_constant']);
export const CONSTRUCTORS = new Set(['constructor_declaration', 'compact_constructor_declaration']);
export const LOOPS = new Set(['while_statement', 'do_statement', 'for_statement', 'enhanced_for_statement']);
export const TRIES = new Set(['try_statement', 'try_with_resources_statement']);
export const PRIMITIVES = new Set(['integral_type', 'floating_point_type', 'boolean_type']);
/** Nodes that hold a list of statements. */
export const BLOCKS = new Set(['block', 'constructor_body', 'switch_block_statement_group']);

/** A child of a class body that holds code of its own, or an enum constant. */
export function isMember({ type, parent }: SyntaxNode): boolean {
  if (type === 'block') return parent?.type === 'class_body' || parent?.type === 'enum_body_declarations';
  return type === 'method_declaration' || type === 'static_initializer' || CONSTRUCTORS.has(type) || FIELDS.has(type);
}

/** Jumps and labels don't cross these, and a variable that is used across one is captured. */
export function isBoundary(node: SyntaxNode): boolean {
  return node.type === 'lambda_expression' || CLASS_BODIES.has(node.type);
}

/** The nodes of a function that pass `test`, in source order, without those of the classes inside it. */
export function ownNodes(fn: SyntaxNode, test: (node: SyntaxNode) => boolean): SyntaxNode[] {
  const found: SyntaxNode[] = [];
  const visit = (node: SyntaxNode): void => {
    if (test(node)) found.push(node);
    if (!CLASS_BODIES.has(node.type)) node.children.forEach(visit);
  };
  visit(fn);
  return found;
}

export function statementsOf(block: SyntaxNode): SyntaxNode[] {
  return block.children.filter((child) =>
    child.named ? !isComment(child) && child.type !== 'switch_label' : child.type === ';',
  );
}

export function childOfType(node: SyntaxNode, type: string): SyntaxNode | undefined {
  return node.children.find((child) => child.type === type);
}

export function hasModifier(declaration: SyntaxNode, modifier: string): boolean {
  return childOfType(declaration, 'modifiers')?.children.some(({ type }) => type === modifier) ?? false;
}

export function withoutParentheses(expression: SyntaxNode): SyntaxNode {
  let inner = expression;
  while (inner.type === 'parenthesized_expression') {
    const [part] = partsOf(inner);
    if (!part) break;
    inner = part;
  }
  return inner;
}

/** The `a` of `a.b.c`, whether that was read as an expression or as a type. */
export function headOf(name: SyntaxNode): SyntaxNode {
  let head = name;
  while (head.type === 'field_access' || head.type === 'scoped_type_identifier') head = head.children[0]!;
  return head;
}

/** The assignment, `++` or `--` that writes to this expression. */
export function writeTo(expression: SyntaxNode): SyntaxNode | undefined {
  let target = expression;
  while (target.parent?.type === 'parenthesized_expression') target = target.parent;
  const { parent, field } = target;
  const writes = parent?.type === 'update_expression' || (parent?.type === 'assignment_expression' && field === 'left');
  return writes ? parent : undefined;
}

/** The grammar has one node for a switch statement and a switch expression. */
export function isSwitchStatement({ type, parent, field }: SyntaxNode): boolean {
  if (type !== 'switch_expression' || !parent) return false;
  if (parent.type === 'expression_statement') return parent.parent?.type !== 'switch_rule';
  if (parent.type === 'if_statement' || parent.type === 'labeled_statement') return true;
  return BLOCKS.has(parent.type) || (LOOPS.has(parent.type) && field === 'body');
}

export function labelsOf(switchNode: SyntaxNode): SyntaxNode[] {
  const arms = childOf(switchNode, 'body')!.children;
  return arms.flatMap((arm) => arm.children.filter(({ type }) => type === 'switch_label'));
}

/** The identifiers that name the parameters or components in a `formal_parameters`. */
export function parameterNames(parameters: SyntaxNode): SyntaxNode[] {
  return parameters.children.flatMap((parameter) => {
    const holder = parameter.type === 'spread_parameter' ? childOfType(parameter, 'variable_declarator') : parameter;
    return (holder && childOf(holder, 'name')) ?? [];
  });
}

/** `this(…);` or `super(…);`. One that isn't first in its constructor is parsed as a plain call. */
export function isConstructorCall(text: string, statement: SyntaxNode): boolean {
  if (statement.type === 'explicit_constructor_invocation') return true;
  return (
    statement.type === 'expression_statement' && /^(this|super)\s*\(/.test(text.slice(statement.start, statement.end))
  );
}
