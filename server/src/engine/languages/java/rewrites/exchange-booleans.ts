import type { TextEdit } from '../../../syntax/edits';
import { childOf, type SyntaxNode } from '../../../syntax/node';
import type { Rewrite } from '../../language';
import { initializerOf, type Local, typeOf } from '../bindings';
import { isSwitchStatement, withoutParentheses, writeTo } from '../nodes';
import { variableRefusal } from '../renaming';
import type { Unit } from '../unit';
import { insertAt, replace, siteOf } from './layout';

/** By De Morgan's laws. `^=` needs no change. */
const DUALS: Record<string, string> = { '=': '=', '&=': '|=', '|=': '&=' };
/** A generic method takes its type from the variable that it is assigned to, but not from a `!` (JLS 15.12.2.6). */
const MAY_INFER = /^(method_invocation|ternary_expression|switch_expression)$/;
const TIGHT = /^(identifier|field_access|array_access|method_invocation|parenthesized_expression|cast_expression)$/;

/**
 * Makes a local boolean hold the opposite, by negating what is stored in it and every read.
 *
 *     boolean done = false; while (!done) done = n > 3;   →   boolean done = true; while (done) done = !(n > 3);
 */
export function exchangeBooleans(unit: Unit, fn: SyntaxNode): Rewrite[] {
  const isPlain = (local: Local): boolean =>
    local.declaration.type === 'local_variable_declaration' &&
    typeOf(local)?.type === 'boolean_type' &&
    local.uses.every(({ node }) => !writeTo(node) || writeTo(node) === node.parent) &&
    !variableRefusal(unit, local);
  return unit.bindings
    .localsOf(fn.start)
    .filter(isPlain)
    .map((local) => ({ site: siteOf(local.node), edits: exchange(unit, local) }))
    .filter(({ edits }) => edits.length > 0);
}

function exchange(unit: Unit, local: Local): TextEdit[] {
  const value = initializerOf(local);
  const edits = value ? negate(unit, local, value) : [];
  for (const { node } of local.uses) {
    const parent = node.parent!;
    if (writeTo(node)) {
      const operator = childOf(parent, 'operator')!;
      const dual = DUALS[operator.type];
      if (hasValue(parent)) edits.push(insertAt(parent.start, '!('), insertAt(parent.end, ')'));
      if (dual) edits.push(replace(operator, dual), ...negate(unit, local, childOf(parent, 'right')!));
    } else if (parent.type === 'unary_expression') edits.push(dropNot(unit.text, parent));
    else edits.push(insertAt(node.start, '!'));
  }
  return edits;
}

function negate({ text }: Unit, local: Local, value: SyntaxNode): TextEdit[] {
  if (value.type === 'true' || value.type === 'false') return [replace(value, String(value.type === 'false'))];
  // The `!` of a read of this same variable is another edit's to drop.
  if (value.type === 'unary_expression' && !local.uses.some(({ node }) => node.parent === value)) {
    return [dropNot(text, value)];
  }
  const not = MAY_INFER.test(withoutParentheses(value).type) ? '!(boolean) ' : '!';
  return TIGHT.test(value.type)
    ? [insertAt(value.start, not)]
    : [insertAt(value.start, `${not}(`), insertAt(value.end, ')')];
}

/** `return!done` must keep its words apart. */
function dropNot(text: string, { start }: SyntaxNode): TextEdit {
  return replace({ start, end: start + 1 }, /\w/.test(text.charAt(start - 1)) ? ' ' : '');
}

/** Whether anything reads the result of an assignment. */
function hasValue({ parent, field }: SyntaxNode): boolean {
  if (parent!.type !== 'expression_statement') return field !== 'init' && field !== 'update';
  const rule = parent!.parent!;
  return rule.type === 'switch_rule' && !isSwitchStatement(rule.parent!.parent!);
}
