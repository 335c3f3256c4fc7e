import type { SyntaxNode } from '../../syntax/node';
import { Bindings } from './bindings';
import type { Classes } from './classes';
import { Damage } from './damage';
import { Flow } from './flow';
import { ScopeWalk } from './scopes';

/** What is known of an outermost function, with the lambdas and classes inside it, or of a statement to insert. */
export interface Unit {
  text: string;
  root: SyntaxNode;
  bindings: Bindings;
  flow: Flow;
  damage: Damage;
}

/** `start` is where the function starts. */
export function analyseUnit(text: string, root: SyntaxNode, start: number, classes: Classes): Unit {
  const bindings = new Bindings(text, classes);
  const flow = new Flow(bindings);
  new ScopeWalk(bindings, flow, start).visit(root);
  return { text, root, bindings, flow, damage: new Damage(text, root) };
}
