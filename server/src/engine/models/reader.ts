import type { Language } from '../languages/source-file';
import { mapByLength } from './batching';
import { type Features, featuresOf } from './features';
import { ids, padded, type Tensors } from './graph';
import type { TrainedManifest } from './manifest';
import type { Prediction } from './model';
import { PathBatch } from './path-batch';
import { Renamings } from './renamings';
import { type IdOf, lookUpIn, type Vocabulary } from './vocabulary';

const LIMITS = { rows: 32, cells: 4096 };

/** Texts of similar length, ready for a model's first graph. */
export interface Batch {
  inputs: Tensors;
  rows: Pick<Prediction, 'seen'>[];
}

/** Turns texts into the tensors that one model reads. */
export interface TextReader {
  /** Runs `score` on batches grouped by length, and returns its results in the order of the texts. */
  map<T>(texts: readonly string[], score: (batch: Batch) => Promise<T[]>): Promise<T[]>;
}

export class Reader implements TextReader {
  readonly tokenId: IdOf;
  private readonly nodeId: IdOf;
  private readonly renamings: Renamings;

  constructor(
    private readonly manifest: TrainedManifest,
    vocabulary: Vocabulary,
    private readonly language: Language,
  ) {
    this.tokenId = lookUpIn(vocabulary.tokens);
    this.renamings = new Renamings(language);
    this.nodeId = lookUpIn(vocabulary.nodes ?? []);
  }

  map<T>(texts: readonly string[], score: (batch: Batch) => Promise<T[]>): Promise<T[]> {
    const features = texts.map((text) => this.featuresOf(text));
    return mapByLength(features, lengthOf, LIMITS, (group) => score(this.batchOf(group)));
  }

  private featuresOf(text: string): Features {
    const renamed = this.renamings.recall(text);
    if (renamed) return { kind: 'paths', ...renamed };
    const features = featuresOf(text, this.manifest.task, this.manifest.input, this.language);
    if (features.kind === 'paths') this.renamings.remember(text, features);
    return features;
  }

  private batchOf(group: Features[]): Batch {
    const rows = group.map((features) => {
 const end = features.kind === 'subtokens' ? features.truncatedAt : undefined;
 return end === undefined ? {} : { seen: { start: 0, end } };
});
    const lengths = ids(group.map(lengthOf), group.length);
    const batch = new PathBatch(this.tokenId, this.nodeId);
    // Padding points at row 0, so that row must exist even for a function without contexts.
    batch.bagOf({ leaves: [[]], contexts: [{ from: 0, path: [], to: 0 }] });
    const cells = group.map((one) => (one.kind === 'paths' ? batch.bagOf(one) : one.tokens.map(this.tokenId)));
    if (this.manifest.input.kind !== 'paths') return { rows, inputs: { tokens: padded(cells), lengths } };
    const { leaves, paths, contexts } = batch;
    const inputs = {
      leaves: ids(leaves.values, leaves.size, leaves.width),
      paths: ids(paths.values, paths.size, paths.width),
      contexts: ids(contexts, contexts.length / 3, 3),
      bags: padded(cells),
      lengths,
    };
    return { rows, inputs };
  }
}

/** An empty function is read as one cell of padding. */
function lengthOf(features: Features): number {
  return Math.max(1, (features.kind === 'paths' ? features.contexts : features.tokens).length);
}
