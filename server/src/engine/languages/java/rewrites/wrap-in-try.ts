import type { SyntaxNode } from '../../../syntax/node';
import { indentationStep, leadingSpace } from '../../indentation';
import type { Rewrite } from '../../language';
import { wordsIn } from '../identifiers';
import { BLOCKS, isConstructorCall, isSwitchStatement, ownNodes, statementsOf } from '../nodes';
import type { Unit } from '../unit';
import { indent, insertAt, lineBreaks, siteOf } from './layout';

/**
 * Wraps a simple statement in a handler that throws again. The handler can't complete and the exception is unchecked,
 * so reachability, definite assignment and checked exceptions stay as they were.
 *
 *     save(row);   →   try {
 *                          save(row);
 *                      } catch (RuntimeException e) {
 *                          throw e;
 *                      }
 */
export function wrapInTry({ text, root, bindings }: Unit, fn: SyntaxNode): Rewrite[] {
  const statements = ownNodes(fn, ({ type }) => BLOCKS.has(type))
    .flatMap(statementsOf)
    .filter(({ type }) => /^(expression|return|throw|assert)_statement$/.test(type))
    .filter((it) => !isConstructorCall(text, it) && !isSwitchStatement(it.children[0]!));
  if (statements.length === 0) return [];

  const words = wordsIn(text, root);
  let name = 'e';
  for (let count = 2; words.has(name) || bindings.localsNamed(name).length > 0; count++) name = `e${count}`;
  const isHidden = bindings.classes.hidesJavaLang(statements[0]!, 'RuntimeException');
  const handler = `} catch (${isHidden ? 'java.lang.' : ''}RuntimeException ${name}) {`;
  const step = indentationStep(text, fn);

  return statements.map((statement) => {
    const line = lineBreaks(text, statement, step);
    const edits = [
      insertAt(statement.start, `try {${line(1)}`),
      ...(leadingSpace(text, statement.start) === undefined ? [] : indent(text, statement, step)),
      insertAt(statement.end, `${line(0)}${handler}${line(1)}throw ${name};${line(0)}}`),
    ];
    return { site: siteOf(statement), edits };
  });
}
