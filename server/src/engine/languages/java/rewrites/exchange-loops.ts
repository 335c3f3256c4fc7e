import type { TextEdit } from '../../../syntax/edits';
import { childOf, childrenOf, findAll, isComment, type SyntaxNode } from '../../../syntax/node';
import { indentationStep, leadingSpace } from '../../indentation';
import type { Rewrite } from '../../language';
import { inScope } from '../bindings';
import { wordsIn } from '../identifiers';
import { BLOCKS, childOfType, ownNodes, statementsOf, TYPE_DECLARATIONS } from '../nodes';
import type { Unit } from '../unit';
import { indent, insertAt, lineBreaks, replace, siteOf } from './layout';

/**
 * Turns a while loop into a for loop, or a basic for loop into a while loop.
 *
 *     for (int i = 0; i < n; i++) { f(i); }   →   { int i = 0; while (i < n) { f(i); i++; } }
 */
export function exchangeLoops(unit: Unit, fn: SyntaxNode): Rewrite[] {
  const step = indentationStep(unit.text, fn);
  return ownNodes(fn, ({ type }) => type === 'while_statement' || type === 'for_statement').flatMap((loop) => {
    const edits = loop.type === 'while_statement' ? toFor(loop) : toWhile(unit, loop, step);
    return edits ? { site: siteOf(loop), edits } : [];
  });
}

function toFor(loop: SyntaxNode): TextEdit[] {
  const { start, end } = childOf(loop, 'condition')!;
  return [replace(loop.children[0]!, 'for'), insertAt(start + 1, '; '), insertAt(end - 1, '; ')];
}

function toWhile(unit: Unit, loop: SyntaxNode, step: string): TextEdit[] | undefined {
  const { text, bindings } = unit;
  const [inits, updates] = [childrenOf(loop, 'init'), childrenOf(loop, 'update')];
  const condition = childOf(loop, 'condition');
  const body = childOf(loop, 'body')!;
  const header = { start: loop.start, end: childOfType(loop, ')')!.end };
  // The header is taken apart, which would lose a comment between its parts.
  if (loop.children.some((it) => isComment(it) && it.start < header.end)) return undefined;
  if (updates.length > 0 && !canFollow(unit, loop, body, updates)) return undefined;

  // The initialisers go before any labels, so that `continue label` still names a loop.
  let statement = loop;
  while (statement.parent!.type === 'labeled_statement') statement = statement.parent!;
  const declares = inits[0]?.type === 'local_variable_declaration';
  const needsBlock = declares || (inits.length > 0 && !BLOCKS.has(statement.parent!.type));
  // A new block would end the scope of a pattern variable that outlives the loop.
  if (needsBlock && bindings.introducers.has(loop)) return undefined;

  const source = (node: SyntaxNode): string => text.slice(node.start, node.end);
  const line = lineBreaks(text, statement, step);
  const depth = needsBlock && leadingSpace(text, statement.start) !== undefined ? 1 : 0;
  const before = inits.map((init) => source(init) + (declares ? '' : ';') + line(depth)).join('');
  const edits = [
    insertAt(statement.start, (needsBlock ? `{${line(depth)}` : '') + before),
    replace(header, `while (${condition ? source(condition) : 'true'})`),
  ];
  if (depth > 0) {
    edits.push(...indent(text, statement, step).filter(({ start }) => start <= header.start || start >= header.end));
  }
  if (updates.length > 0) {
    const after = updates.map((update) => `${line(depth + 1)}${source(update)};`).join('');
    if (body.type !== 'block') edits.push(insertAt(header.end, ' {'), insertAt(body.end, `${after}${line(depth)}}`));
    else {
      const last = body.children.at(-2)!;
      // After a line comment, the updates can only start a new line.
      const isOpen = last.type === 'line_comment';
      edits.push(
        insertAt(isOpen ? body.end - 1 : last.end, isOpen ? `${after.replace(/^\s+/, step)}${line(depth)}` : after),
      );
    }
  }
  if (needsBlock) edits.push(insertAt(loop.end, `${line(0)}}`));
  return edits;
}

/** Whether the updates do the same at the end of the body: it must be their only way in, and hide none of their names. */
function canFollow({ text, bindings, flow }: Unit, loop: SyntaxNode, body: SyntaxNode, updates: SyntaxNode[]): boolean {
  if (flow.jumpsTo(loop, 'continue_statement').length > 0 || flow.completes(body) !== 'yes') return false;
  // In a block, such a body would bring its pattern variables into scope.
  if (body.type !== 'block') return findAll(body, ({ type }) => type === 'instanceof_expression').length === 0;
  if (statementsOf(body).some(({ type }) => TYPE_DECLARATIONS.has(type))) return false;
  const words = wordsIn(text, { start: updates[0]!.start, end: updates.at(-1)!.end });
  return [...words].every((word) =>
    bindings.localsNamed(word).every((local) => local.node.start < body.start || !inScope(local, body.end - 1)),
  );
}
