import { PATH_NODES, type PathFeatures } from './paths';
import { SUMMED_SUBTOKENS } from './subtokens';
import { type IdOf, PAD_ID } from './vocabulary';

/** Distinct rows of ids, each padded to one width. */
export class RowSet {
  readonly values: number[] = [];
  private readonly root: RowNode = {};

  constructor(readonly width: number) {}

  get size(): number {
    return this.values.length / this.width;
  }

  indexOf(ids: readonly number[]): number {
    let node = this.root;
    for (const id of ids) {
      if (id === PAD_ID) break;
      node.next ??= new Map();
      let next = node.next.get(id);
      if (!next) node.next.set(id, (next = {}));
      node = next;
    }
    if (node.index === undefined) {
      node.index = this.size;
      for (let at = 0; at < this.width; at++) this.values.push(ids[at] ?? PAD_ID);
    }
    return node.index;
  }
}

interface RowNode {
  index?: number;
  next?: Map<number, RowNode>;
}

/**
 * Turns contexts into triples of leaf, path and leaf. Functions of one batch share their distinct leaves and paths, so
 * the model encodes each once: the renames of one function cost little more than the function.
 */
export class PathBatch {
  readonly leaves = new RowSet(SUMMED_SUBTOKENS);
  readonly paths = new RowSet(PATH_NODES);
  /** The triples that `bagOf` has met. */
  readonly contexts: number[] = [];
  private readonly firsts = new Map<PathFeatures['contexts'], { leaves: string[][]; rows: number[]; bag: number[] }>();

  constructor(
    private readonly tokenId: IdOf,
    private readonly nodeId: IdOf,
  ) {}

  triplesOf({ leaves, contexts }: PathFeatures): number[] {
    const rows = leaves.map((words) => this.leafRow(words));
    const triples: number[] = [];
    for (const { from, path, to } of contexts) triples.push(rows[from]!, this.pathRow(path), rows[to]!);
    return triples;
  }

  /** Indexes into `contexts`. A renaming of a function in this batch adds only the contexts that touch a new name. */
  bagOf({ leaves, contexts }: PathFeatures): number[] {
    const first = this.firsts.get(contexts);
    const rows = leaves.map((words, at) => (words === first?.leaves[at] ? first.rows[at]! : this.leafRow(words)));
    const bag = contexts.map(({ from, path, to }, at) => {
      const shared = first?.bag[at];
      if (first && rows[from] === first.rows[from] && rows[to] === first.rows[to]) return shared!;
      const pathRow = shared === undefined ? this.pathRow(path) : this.contexts[3 * shared + 1]!;
      return this.contexts.push(rows[from]!, pathRow, rows[to]!) / 3 - 1;
    });
    if (!first) this.firsts.set(contexts, { leaves, rows, bag });
    return bag;
  }

  private leafRow(words: string[]): number {
    return this.leaves.indexOf(words.map(this.tokenId));
  }

  private pathRow(path: string[]): number {
    return this.paths.indexOf(path.map(this.nodeId));
  }
}
