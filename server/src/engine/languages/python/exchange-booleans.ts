import type { TextEdit } from '../../syntax/edits';
import type { Rewrite } from '../language';
import { valueAssignedTo } from './grammar';
import type { Mention, Scope } from './scopes';
import type { Unit } from './unit';
import { observer } from './variables';

/**
 * Inverts a local that is only ever given `True` or `False`, and negates each read of it.
 *
 *     done = False; return done   →   done = True; return not done
 */
export function exchangeBooleans(unit: Unit, scope: Scope): Rewrite[] {
  return [...scope.bindings.values()].flatMap((binding) => {
    const edits = binding.mentions
      .filter(({ role }) => role !== 'declare' && role !== 'delete')
      .map((mention) => invert(unit, mention));
    if (edits.length === 0 || !edits.every((edit) => edit !== undefined) || observer(unit, binding)) return [];
    const { start, end } = binding.declaration.node;
    return [{ site: { start, end }, edits }];
  });
}

function invert(unit: Unit, { node, role }: Mention): TextEdit | undefined {
  if (role !== 'read') {
    const value = valueAssignedTo(node);
    if (value?.type !== 'true' && value?.type !== 'false') return undefined;
    return { start: value.start, end: value.end, text: value.type === 'true' ? 'False' : 'True' };
  }
  const parent = node.parent!;
  // A case pattern and the target of an annotation take a name, but no expression.
  if (!node.named || parent.type === 'dotted_name' || parent.type.endsWith('pattern')) return undefined;
  const name = unit.textOf(node);
  if (parent.type === 'not_operator' && parent.end === node.end) {
    return { start: parent.start, end: parent.end, text: name };
  }
  const standsAlone = node.field === 'condition' || /^(?:return_statement|assignment)$/.test(parent.type);
  return { start: node.start, end: node.end, text: standsAlone ? `not ${name}` : `(not ${name})` };
}
