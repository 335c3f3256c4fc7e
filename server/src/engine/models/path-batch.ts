import { PATH_NODES, type PathFeatures } from './paths';
import { SUMMED_SUBTOKENS } from './subtokens';
import { type IdOf, PAD_ID } from './vocabulary';

/** Distinct rows of words, as ids padded to one width. */
export class RowSet {
  readonly values: number[] = [];
  private readonly root: RowNode = { index: undefined, next: undefined };

  constructor(
    readonly width: number,
    private readonly idOf: IdOf,
  ) {}

  get size(): number {
    return this.values.length / this.width;
  }

  indexOf(words: readonly string[]): number {
    let node = this.root;
    for (const word of words) {
      let next = (node.next ??= new Map()).get(word);
      if (!next) node.next.set(word, (next = { index: undefined, next: undefined }));
      node = next;
    }
    if (node.index === undefined) {
      node.index = this.size;
      for (let at = 0; at < this.width; at++) this.values.push(at < words.length ? this.idOf(words[at]!) : PAD_ID);
    }
    return node.index;
  }
}

interface RowNode {
  index: number | undefined;
  next: Map<string, RowNode> | undefined;
}

/**
 * Turns contexts into triples of leaf, path and leaf. Functions of one batch share their distinct leaves and paths, so
 * the model encodes each once: the renames of one function cost little more than the function.
 */
export class PathBatch {
  readonly leaves: RowSet;
  readonly paths: RowSet;
  /** The triples that `bagOf` has met. */
  readonly contexts: number[] = [];
  private readonly firsts = new Map<PathFeatures['contexts'], { leaves: string[][]; rows: number[]; bag: number[] }>();

  constructor(tokenId: IdOf, nodeId: IdOf) {
    this.leaves = new RowSet(SUMMED_SUBTOKENS, tokenId);
    this.paths = new RowSet(PATH_NODES, nodeId);
  }

  triplesOf({ leaves, contexts }: PathFeatures): number[] {
    const rows = leaves.map((words) => this.leaves.indexOf(words));
    const triples: number[] = [];
    for (const { from, path, to } of contexts) triples.push(rows[from]!, this.paths.indexOf(path), rows[to]!);
    return triples;
  }

  /** Indexes into `contexts`. A renaming of a function in this batch adds only the contexts that touch a new name. */
  bagOf({ leaves, contexts }: PathFeatures): number[] {
    const first = this.firsts.get(contexts);
    const rows = leaves.map((words, at) => (words === first?.leaves[at] ? first.rows[at]! : this.leaves.indexOf(words)));
    const bag = contexts.map(({ from, path, to }, at) => {
      const shared = first?.bag[at];
      if (first && rows[from] === first.rows[from] && rows[to] === first.rows[to]) return shared!;
      const pathRow = shared === undefined ? this.paths.indexOf(path) : this.contexts[3 * shared + 1]!;
      return this.contexts.push(rows[from]!, pathRow, rows[to]!) / 3 - 1;
    });
    if (!first) this.firsts.set(contexts, { leaves, rows, bag });
    return bag;
  }
}
