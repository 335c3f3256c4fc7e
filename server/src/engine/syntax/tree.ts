import { Edit, type Node, type Point, type Tree } from 'web-tree-sitter';
import { InputError } from '../errors';
import { LIMITS } from '../limits';
import { copyNode } from './copy';
import { countAtMost, differenceOf, type Span, type TextEdit } from './edits';
import type { SyntaxNode } from './node';
import type { BoundedParser } from './parser';

/**
 * A text and its tree, which lives in WebAssembly memory until this is disposed. It never changes. The text is parsed
 * when its tree is first read, which throws an InputError past the limits.
 */
export class ParsedText implements Disposable {
  private rowStarts: number[] | undefined;
  private tree: Tree | undefined;
  private readonly fed: string;

  /**
   * For a text that came from `edited`, `change` is what was replaced in the previous version, and `outdated` is an
   * earlier version's tree with the changes since marked on it.
   */
  constructor(
    private readonly parser: BoundedParser,
    readonly text: string,
    private outdated?: Tree,
    readonly change?: TextEdit,
  ) {
    if (text.length > LIMITS.fileCharacters) {
      outdated?.delete();
      throw new InputError(`The file is longer than the limit of ${LIMITS.fileCharacters} characters.`);
    }
    this.fed = withLineFeeds(text);
  }

  /** Tree-sitter's own root, for searching a whole file. Its nodes die with this object; `copy` makes lasting ones. */
  get root(): Node {
    if (!this.tree) {
      this.tree = this.parser.parse(this.fed, this.outdated);
      this.outdated?.delete();
      this.outdated = undefined;
    }
    return this.tree.rootNode;
  }

  /** A new version of the text, whose parse reuses what did not change. This version stays usable. */
  edited(text: string): ParsedText {
    const change = differenceOf(this.fed, withLineFeeds(text));
    const outdated = (this.tree ?? this.outdated)?.copy();
    outdated?.edit(this.editOf(change));
    return new ParsedText(this.parser, text, outdated, change);
  }

  /** Nodes of these types, in source order; with `within`, those that overlap or touch it. */
  find(types: string[], within?: Span): Node[] {
    if (!within) return this.root.descendantsOfType(types);
    const from = this.pointAt(Math.max(0, within.start - 1));
    return this.root.descendantsOfType(types, from, this.pointAt(within.end + 1));
  }

  /** Copies a function, or something of its size, out of the tree. Throws an InputError past the limits. */
  copy(node: Node): SyntaxNode {
    return copyNode(node);
  }

  /** How many places the parser skipped text at, or made a token up. */
  countErrors(): number {
    let count = 0;
    const pending = [this.root].filter((root) => root.hasError);
    for (let node; (node = pending.pop());) {
      if (node.isError || node.isMissing) count++;
      else for (const child of node.children) if (child.hasError || child.isError) pending.push(child);
    }
    return count;
  }

  textOf(span: Span): string {
    return this.text.slice(span.start, span.end);
  }

  [Symbol.dispose](): void {
    (this.tree ?? this.outdated)?.delete();
  }

  private editOf(change: TextEdit): Edit {
    const startPosition = this.pointAt(change.start);
    const rows = change.text.split('\n');
    const column = rows.at(-1)!.length + (rows.length === 1 ? startPosition.column : 0);
    return new Edit({
      startIndex: change.start,
      oldEndIndex: change.end,
      newEndIndex: change.start + change.text.length,
      startPosition,
      oldEndPosition: this.pointAt(change.end),
      newEndPosition: { row: startPosition.row + rows.length - 1, column },
    });
  }

  private pointAt(offset: number): Point {
    if (!this.rowStarts) {
      this.rowStarts = [0];
      for (let at = this.fed.indexOf('\n'); at >= 0; at = this.fed.indexOf('\n', at + 1)) this.rowStarts.push(at + 1);
    }
    const row = countAtMost(this.rowStarts, offset) - 1;
    return { row, column: offset - this.rowStarts[row]! };
  }
}

/** Compilers and editors end a line at a lone carriage return too, and tree-sitter doesn't. */
function withLineFeeds(text: string): string {
  return text.replace(/\r(?!\n)/g, '\n');
}
