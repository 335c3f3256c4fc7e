import { closest, findAll, type SyntaxNode } from '../../syntax/node';
import { indentationStep, leadingSpace } from '../indentation';
import type { InsertionPoint } from '../language';
import { BLOCKS, isConstructorCall, LOOPS, ownNodes, statementsOf } from './nodes';
import { tokenAfter } from './scopes';
import type { Unit } from './unit';

export interface Place extends InsertionPoint {
  block: SyntaxNode;
}

/** Where a statement is legal and reachable (JLS 14.22), in source order. */
export function placesIn(unit: Unit, fn: SyntaxNode): Place[] {
  const step = indentationStep(unit.text, fn);
  const blocks = ownNodes(fn, ({ type }) => BLOCKS.has(type));
  return blocks.flatMap((block) => placesOf(unit, block, step)).sort((a, b) => a.offset - b.offset);
}

function placesOf({ text, flow, damage }: Unit, block: SyntaxNode, step: string): Place[] {
  const statements = statementsOf(block);
  const isGroup = block.type === 'switch_block_statement_group';
  const closer = isGroup ? tokenAfter(block) : block.children.at(-1)!;
  const outer = leadingSpace(text, isGroup ? block.start : closer.start) ?? '';
  const usual = statements.map(({ start }) => leadingSpace(text, start)).find((it) => it !== undefined) ?? outer + step;
  const first = statements.findIndex((it) => block.type === 'constructor_body' && isConstructorCall(text, it)) + 1;

  const places: Place[] = [];
  for (let index = first; index <= statements.length; index++) {
    const [previous, next] = [statements[index - 1], statements[index]];
    const completes = flow.completes(previous);
    if (completes === 'no') break;
    // A statement that is there proves its place reachable, whatever a constant's value is.
    if (!next && (completes === 'maybe' || closer.start === closer.end)) break;
    const offset = (next ?? closer).start;
    if (damage.overlaps({ start: previous ? previous.end - 1 : offset, end: offset + 1 })) continue;
    if (!next && previous && damage.overlaps(previous)) continue;
    places.push({ offset, indentation: (next && leadingSpace(text, offset)) ?? usual, block });
  }
  return places;
}

/** Why the token at `offset` is not a place. */
export function placeRefusal({ text, damage }: Unit, fn: SyntaxNode, offset: number): string {
  if (damage.overlaps({ start: offset, end: offset + 1 })) return 'The code here doesn’t parse.';
  const token = findAll(fn, ({ start, children }) => start === offset && children.length === 0)[0];
  const node = closest(token, ({ parent }) => parent?.start !== offset);
  const parent = node?.parent;
  if (!node || !parent || node === fn) return 'A statement can only go inside the body of a function.';
  if (node.type === 'else') return 'A statement here would separate else from its if (JLS 14.9).';
  if (parent.type === 'labeled_statement') return 'A statement here would take the label from the next one (JLS 14.7).';
  if (parent.type === 'switch_rule')
    return 'A switch rule without braces has room for one statement only (JLS 14.11.1).';
  if (
    (parent.type === 'if_statement' || LOOPS.has(parent.type)) &&
    /^(body|consequence|alternative)$/.test(node.field ?? '')
  ) {
    return 'A statement here would take the place of the body of the if or the loop (JLS 14.5).';
  }
  if (parent.type === 'switch_block' && (node === parent.children[1] || parent.children[1]!.type === 'switch_rule')) {
    return 'In a switch, a statement must come after a label that ends in a colon (JLS 14.11.1).';
  }
  if (
    parent.type === 'constructor_body' &&
    parent.children.some((it) => it.start >= offset && isConstructorCall(text, it))
  ) {
    return 'super(…) or this(…) must be a constructor’s first statement (JLS 8.8.7).';
  }
  if ((BLOCKS.has(parent.type) || parent.type === 'switch_block') && node.type !== '{') {
    return 'The statement before this place may never complete, so one here could be unreachable (JLS 14.22).';
  }
  return 'A statement can’t go in the middle of another statement or a declaration.';
}
