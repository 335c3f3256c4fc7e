import { findAll, type SyntaxNode } from '../../syntax/node';
import type { Rewrite } from '../language';
import type { Step } from './flow';
import { enclosingNodes, isBareString, isLoop, operandsOf, valueAssignedTo } from './grammar';
import { type Binding, binds, type Scope } from './scopes';
import type { Unit } from './unit';
import { observer } from './variables';

const SCALARS = new Set(['integer', 'float', 'true', 'false', 'none']);

/**
 * Swaps two neighbouring statements, of which one gives a literal to a local that the other doesn't mention.
 *
 *     total = 0; rows = load()   →   rows = load(); total = 0
 */
export function permuteStatements(unit: Unit, scope: Scope, steps: Step[]): Rewrite[] {
  const quiet = quietStatements(unit, scope);

  function canCross(moved: SyntaxNode, other: SyntaxNode): boolean {
    const binding = quiet.get(moved);
    if (!binding || other.type !== 'expression_statement' || isBareString(other)) return false;
    if (findAll(other, ({ start }) => unit.mentionAt.get(start)?.binding === binding).length > 0) return false;
    // If the other statement raises, a handler could tell whether the assignment had been made.
    return quiet.has(other) || !enclosingNodes(other).some(({ type }) => /^(?:try|with)_statement$/.test(type));
  }

  return steps.flatMap(({ node, previous, reachable }) => {
    if (!previous || !reachable || !(canCross(previous, node) || canCross(node, previous))) return [];
    const edits = [
      { start: previous.start, end: previous.end, text: unit.textOf(node) },
      { start: node.start, end: node.end, text: unit.textOf(previous) },
    ];
    return [{ site: { start: previous.start, end: node.end }, edits }];
  });
}

/** Assignments that can't fail and run no other code, to locals that no closure sees. */
function quietStatements(unit: Unit, scope: Scope): Map<SyntaxNode, Binding> {
  const quiet = new Map<SyntaxNode, Binding>();
  for (const binding of scope.bindings.values()) {
    if (binding.mentions.some((mention) => mention.scope !== scope) || observer(unit, binding)) continue;
    const targets = binding.mentions.filter(binds).map(({ node }) => node);
    // Dropping an old value can run its finaliser, so there must be none yet, or only ever a scalar.
    const holdsScalars = targets.map(valueAssignedTo).every((value) => value && isScalar(value));
    const first = targets.slice(0, 1).filter((target) => !enclosingNodes(target).some(isLoop));
    for (const target of holdsScalars ? targets : first) {
      const value = valueAssignedTo(target);
      if (value && isLiteral(value)) quiet.set(target.parent!.parent!, binding);
    }
  }
  return quiet;
}

function isScalar(node: SyntaxNode): boolean {
  if (node.type === 'unary_operator') return operandsOf(node)[0]?.type === 'integer';
  return node.type === 'string' ? !node.children.some(({ type }) => type === 'interpolation') : SCALARS.has(node.type);
}

function isLiteral(node: SyntaxNode): boolean {
  if (node.type === 'list' || node.type === 'tuple') return operandsOf(node).every(isLiteral);
  return node.type === 'dictionary' ? operandsOf(node).length === 0 : isScalar(node);
}
