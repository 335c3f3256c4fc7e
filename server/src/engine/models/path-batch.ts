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

  constructor(
    private readonly tokenId: IdOf,
    private readonly nodeId: IdOf,
  ) {}

  add({ leaves, contexts }: PathFeatures): number[] {
    const rows = leaves.map((words) => this.leaves.indexOf(words.map(this.tokenId)));
    const triples: number[] = [];
    for (const { from, path, to } of contexts) {
      triples.push(rows[from]!, this.paths.indexOf(path.map(this.nodeId)), rows[to]!);
    }
    return triples;
  }
}
