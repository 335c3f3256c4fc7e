import { PATH_NODES, type PathFeatures } from './paths';
import { SUMMED_SUBTOKENS } from './subtokens';
import { type IdOf, PAD_ID } from './vocabulary';

/** Distinct rows of words, as ids padded to one width. */
export class RowSet {
  readonly values: number[] = [];
  /** Each row by a hash of its ids. A row whose hash is taken goes under the next one. */
  private readonly rows = new Map<number, number>();

  constructor(
    readonly width: number,
    private readonly idOf: IdOf,
  ) {}

  get size(): number {
    return this.values.length / this.width;
  }

  indexOf(words: readonly string[]): number {
    const { values, width, size } = this;
    let hash = 0;
    for (let at = 0; at < width; at++) {
      const id = at < words.length ? this.idOf(words[at]!) : PAD_ID;
      values[size * width + at] = id;
      hash = Math.imul(hash ^ id, 0x85ebca6b) + (hash >>> 15);
    }
    for (let key = hash >>> 3; ; key++) {
      const row = this.rows.get(key);
      if (row === undefined) {
        this.rows.set(key, size);
        return size;
      }
      let same = 0;
      while (same < width && values[row * width + same] === values[size * width + same]) same++;
      if (same < width) continue;
      for (let at = 0; at < width; at++) values.pop();
      return row;
    }
  }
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
