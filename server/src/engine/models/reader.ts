import type { Language } from '../languages/source-file';
import { type Features, featuresOf } from './features';
import { ids, padded, type Tensors } from './graph';
import type { Manifest } from './manifest';
import { PathBatch } from './path-batch';
import { type IdOf, lookUpIn, type Vocabulary } from './vocabulary';

/** A batch ends at this many functions, or at this many tokens or contexts with padding counted. */
const BATCH_ROWS = 32;
const BATCH_CELLS = 4096;

/** Texts of similar length, ready for a model's first graph. */
export interface Batch {
  inputs: Tensors;
  rows: { truncatedAt?: number }[];
}

/** Turns texts into the tensors that one model reads. */
export class Reader {
  readonly tokenId: IdOf;
  private readonly nodeId: IdOf;

  constructor(
    private readonly manifest: Manifest,
    vocabulary: Vocabulary,
    private readonly language: Language,
  ) {
    this.tokenId = lookUpIn(vocabulary.tokens);
    this.nodeId = lookUpIn(vocabulary.nodes ?? []);
  }

  /** Runs `score` on batches grouped by length, and returns its results in the order of the texts. */
  async map<T>(texts: readonly string[], score: (batch: Batch) => Promise<T[]>): Promise<T[]> {
    const { task, input } = this.manifest;
    const queue = texts
      .map((text, index) => ({ index, features: featuresOf(text, task, input, this.language) }))
      .sort((a, b) => lengthOf(b.features) - lengthOf(a.features));
    const results = new Array<T>(texts.length);
    for (let next = 0; next < queue.length; ) {
      const fitting = Math.floor(BATCH_CELLS / lengthOf(queue[next]!.features));
      const group = queue.slice(next, next + Math.max(1, Math.min(BATCH_ROWS, fitting)));
      const scored = await score(this.batchOf(group.map(({ features }) => features)));
      group.forEach(({ index }, row) => (results[index] = scored[row]!));
      next += group.length;
    }
    return results;
  }

  private batchOf(group: Features[]): Batch {
    const rows = group.map((features) => (features.kind === 'subtokens' ? features : {}));
    const lengths = ids(group.map(lengthOf), group.length);
    const batch = new PathBatch(this.tokenId, this.nodeId);
    // Padding points at row 0, so that row must exist even for a function without contexts.
    batch.leaves.indexOf([]);
    batch.paths.indexOf([]);
    const cells = group.map((one) => (one.kind === 'paths' ? batch.add(one) : one.tokens.map(this.tokenId)));
    if (this.manifest.input.kind !== 'paths') return { rows, inputs: { tokens: padded(cells), lengths } };
    const { leaves, paths } = batch;
    const inputs = {
      leaves: ids(leaves.values, leaves.size, leaves.width),
      paths: ids(paths.values, paths.size, paths.width),
      contexts: padded(cells, 3),
      lengths,
    };
    return { rows, inputs };
  }
}

/** An empty function is read as one cell of padding. */
function lengthOf(features: Features): number {
  return Math.max(1, (features.kind === 'paths' ? features.contexts : features.tokens).length);
}
