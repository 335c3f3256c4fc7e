import { indentationAt, lineEndAt } from '../../syntax/lines';
import { findAll } from '../../syntax/node';
import type { Rewrite } from '../language';
import { hasRoom, indentStep } from './blocks';
import type { Step } from './flow';
import { isBareString } from './grammar';
import { stepRefusal } from './points';
import type { Scope } from './scopes';
import type { Unit } from './unit';

/**
 * Wraps a simple statement in a handler that raises again. A bare `except` needs no name, which the file could rebind.
 *
 *     save(row)   →   try:
 *                         save(row)
 *                     except:
 *                         raise
 */
export function wrapInTry(unit: Unit, scope: Scope, steps: Step[]): Rewrite[] {
  const { text } = unit;
  const restOfLine = /[ \t]*(?:#.*)?(?=\r?\n|$)/y;
  return steps.flatMap((step) => {
    const { node } = step;
    const { start, end } = node;
    if (!/^(?:expression|return|assert)_statement$/.test(node.type) || isBareString(node)) return [];
    restOfLine.lastIndex = end;
    if (stepRefusal(unit, step) || !restOfLine.test(text)) return [];
    const indentation = indentationAt(text, start);
    if (!hasRoom(node, indentation, 3)) return [];

    const level = indentStep(scope.node, text);
    const line = lineEndAt(text, start) + indentation;
    const code = text.slice(start, restOfLine.lastIndex);
    // Indenting the later lines of a string would change it. Outside strings their indentation means nothing.
    const spansLines = findAll(node, (part) => part.type === 'string' && unit.textOf(part).includes('\n')).length > 0;
    const body = spansLines ? code : code.replace(/\n(?=[^\r\n])/g, '\n' + level);
    const wrapped = `try:${line}${level}${body}${line}except:${line}${level}raise`;
    return [{ site: { start, end }, edits: [{ start, end: start + code.length, text: wrapped }] }];
  });
}
