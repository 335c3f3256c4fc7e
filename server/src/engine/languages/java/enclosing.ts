import type { Node } from 'web-tree-sitter';
import { InputError } from '../../errors';
import { LIMITS } from '../../limits';
import type { SyntaxNode } from '../../syntax/node';
import type { Landmark } from './functions';
import { FIELDS } from './nodes';

/** A node outside the function at hand. Its children are read from the live tree, and only if someone asks. */
export class LazyNode implements SyntaxNode {
  readonly type: string;
  readonly named: boolean;
  readonly missing = false;
  readonly start: number;
  readonly end: number;
  private read: SyntaxNode[] | undefined;

  constructor(
    private readonly node: Node,
    readonly parent: SyntaxNode | undefined,
    readonly field: string | undefined,
  ) {
    this.type = node.type;
    this.named = node.isNamed;
    this.start = node.startIndex;
    this.end = node.endIndex;
  }

  get children(): SyntaxNode[] {
    if (this.read) return this.read;
    const children: SyntaxNode[] = [];
    const cursor = this.node.walk();
    for (let more = cursor.gotoFirstChild(); more; more = cursor.gotoNextSibling()) {
      children.push(new LazyNode(cursor.currentNode, this, cursor.currentFieldName ?? undefined));
    }
    cursor.delete();
    return (this.read = children);
  }
}

/** The declarations around the functions of one file. Each is read once. */
export class Enclosures {
  private readonly made = new Map<number, SyntaxNode>();

  constructor(readonly root: SyntaxNode) {}

  /** What holds a function: a class body whose parents lead up to the root, or else the root. */
  around(unit: Landmark): SyntaxNode {
    const path: Landmark[] = [];
    for (let outer = unit.outer; outer; outer = outer.outer) {
      if (path.push(outer) > LIMITS.nesting) {
        throw new InputError(`The classes nest deeper than the limit of ${LIMITS.nesting} levels.`);
      }
    }
    return path.reduceRight((parent, { node, type }) => {
      // No landmark stands for the `new` of an anonymous class, which names its supertype.
      const isAnonymous = type === 'class_body' && FIELDS.has(parent.type) && !this.made.has(node!.id);
      return this.lazy(node!, isAnonymous ? this.lazy(node!.parent!, parent) : parent);
    }, this.root);
  }

  private lazy(node: Node, parent: SyntaxNode): SyntaxNode {
    if (!this.made.has(node.id)) this.made.set(node.id, new LazyNode(node, parent, undefined));
    return this.made.get(node.id)!;
  }
}
