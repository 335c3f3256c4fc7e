import { indentationAt, lineEndAt } from '../../syntax/lines';
import { childOf, type SyntaxNode } from '../../syntax/node';
import type { Rewrite } from '../language';
import { hasRoom, indentStep } from './blocks';
import type { Step } from './flow';
import { hasToken, isLoop, unwrapped } from './grammar';
import { stepRefusal } from './points';
import { homeOf, type Scope } from './scopes';
import type { Unit } from './unit';
import { newNameRefusal } from './variables';

/** A loop's new form: the lines that end in its header, less the colon, and the lines that open its body. */
interface Form {
  header: string[];
  opening: string[];
  builtins: string[];
}

/**
 * Turns a `while` into a `for`, and a `for` over a range into a `while`.
 *
 *     while busy():   →   for turn in iter(int, 1):       for i in range(n):   →   steps = iter(range(n))
 *                             if not busy():                                       while True:
 *                                 break                                                try:
 *                                                                                          i = next(steps)
 *                                                                                      except StopIteration:
 *                                                                                          break
 */
export function exchangeLoops(unit: Unit, scope: Scope, steps: Step[]): Rewrite[] {
  const { text } = unit;
  const isBuiltin = (name: string): boolean => !homeOf(name, scope) && !unit.file.rebinds(name);
  const names = { for_statement: freeNames(unit, scope, 'steps'), while_statement: freeNames(unit, scope, 'turn') };

  return steps.flatMap((step, index) => {
    const { node } = step;
    const first = steps[index + 1];
    // The new `break` would skip an `else`.
    if (!isLoop(node) || hasToken(node, 'else_clause') || hasToken(node, 'async')) return [];
    if (first?.node.parent?.parent !== node || stepRefusal(unit, step) || stepRefusal(unit, first)) return [];
    const [outer, inner] = [indentationAt(text, node.start), indentationAt(text, first.node.start)];
    if (!hasRoom(first.node, inner, 3)) return [];

    const name = names[node.type as keyof typeof names].next().value;
    const level = indentStep(scope.node, text);
    const form = name && (node.type === 'for_statement' ? asWhile : asFor)(unit, node, name, level);
    if (!form || !form.builtins.every(isBuiltin)) return [];
    const lineEnd = lineEndAt(text, node.start);
    const site = { start: node.start, end: node.children.find(({ type }) => type === ':')!.start };
    const opening = form.opening.map((line) => line + lineEnd + inner).join('');
    const edits = [
      { ...site, text: form.header.join(lineEnd + outer) },
      { start: first.node.start, end: first.node.start, text: opening },
    ];
    return [{ site, edits }];
  });
}

/** `iter(int, 1)` never ends, because `int()` is always 0. */
function asFor(unit: Unit, loop: SyntaxNode, name: string, level: string): Form | undefined {
  const condition = childOf(loop, 'condition')!;
  const code = unit.textOf(condition);
  const isTight = /^(?:identifier|call|attribute|subscript|parenthesized_expression)$/.test(condition.type);
  const test = [`if not ${isTight ? code : `(${code})`}:`, `${level}break`];
  const opening = unwrapped(condition).type === 'true' ? [] : test;
  return { header: [`for ${name} in iter(int, 1)`], opening, builtins: ['iter', 'int'] };
}

/** Only over a range: a variable would keep any other iterator, such as a generator, open after the loop. */
function asWhile(unit: Unit, loop: SyntaxNode, name: string, level: string): Form | undefined {
  const [target, values] = [childOf(loop, 'left')!, childOf(loop, 'right')!];
  if (target.type !== 'identifier' || values.type !== 'call') return undefined;
  if (unit.textOf(values.children[0]!) !== 'range') return undefined;
  return {
    header: [`${name} = iter(${unit.textOf(values)})`, 'while True'],
    opening: ['try:', `${level}${unit.textOf(target)} = next(${name})`, 'except StopIteration:', `${level}break`],
    builtins: ['range', 'iter', 'next', 'StopIteration'],
  };
}

/** Each loop gets a name of its own, so that the rewrites of nested loops can be made together. */
function* freeNames(unit: Unit, scope: Scope, stem: string): Generator<string, undefined> {
  for (let count = 1, misses = 0; misses < 100; count++) {
    const name = count === 1 ? stem : `${stem}_${count}`;
    if (newNameRefusal(unit, scope, name)) misses++;
    else yield name;
  }
}
