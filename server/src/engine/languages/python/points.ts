import { indentationAt } from '../../syntax/lines';
import type { SyntaxNode } from '../../syntax/node';
import type { InsertionPoint } from '../language';
import type { Step } from './flow';
import { isBareString } from './grammar';
import type { Unit } from './unit';

export function insertionPoints(unit: Unit, steps: Step[]): InsertionPoint[] {
  return steps
    .filter((step) => !stepRefusal(unit, step))
    .map(({ node }) => ({ offset: node.start, indentation: indentationAt(unit.text, node.start) }));
}

export function placeRefusal(unit: Unit, step: Step | undefined): string {
  return (step && stepRefusal(unit, step)) ?? "No statement of the function's own body starts here.";
}

/** Why nothing can go on a line of its own before this statement, if nothing can. */
export function stepRefusal(unit: Unit, step: Step): string | undefined {
  if (unit.damage && (unit.damage.total || step.node.start >= unit.damage.start)) {
    return 'The function has a syntax error, so it is not certain where this statement starts.';
  }
  if (!startsLine(unit, step)) return 'This statement shares its line with another, or with the header of its block.';
  if (isFirstInBody(step) && isBareString(step.node)) return 'The string would stop being the docstring.';
  return step.reachable ? undefined : 'This place is never reached.';
}

export function isFirstInBody({ node, previous }: Step): boolean {
  return !previous && node.parent?.parent?.type === 'function_definition';
}

/** Whether a statement starts a logical line: a backslash joins it to the line before. */
function startsLine(unit: Unit, { node, previous }: Step): boolean {
  const before: SyntaxNode | undefined = previous ?? node.parent?.parent?.children.findLast(({ type }) => type === ':');
  const gap = unit.textOf({ start: before?.end ?? node.start, end: node.start }).replace(/#.*/g, '');
  return !gap.includes('\\') && /\n[ \t]*$/.test(gap);
}
