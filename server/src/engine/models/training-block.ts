import type { Features } from './features';
import type { Answer } from './model';
import { PathBatch } from './path-batch';
import { OpenVocabulary } from './vocabulary';
import { wordSequence } from './words';

export interface TrainingExample {
  id: string | number;
  /** Of the text, or of both functions of a pair. */
  features: Features[];
  expected: Answer | undefined;
}

/** Examples as integer arrays, with the words that the integers stand for. docs/training.md has the format. */
export interface TrainingBlock {
  ids: (string | number)[];
  tokens: string[];
  nodes: string[];
  arrays: Record<string, Int32Array>;
}

/** Turns each example into integers as it comes, so that its features are garbage while they are cheap to collect. */
export class BlockBuilder {
  private readonly tokens = new OpenVocabulary();
  private readonly nodes = new OpenVocabulary();
  private readonly batch = new PathBatch(this.tokens.idOf, this.nodes.idOf);
  private readonly ids: TrainingBlock['ids'] = [];
  private readonly cells: number[][] = [];
  private readonly answers: number[][] = [];

  add({ id, features, expected = [] }: TrainingExample): void {
    const { idOf } = this.tokens;
    this.ids.push(id);
    for (const one of features) this.cells.push(one.kind === 'paths' ? this.batch.triplesOf(one) : one.tokens.map(idOf));
    if (typeof expected === 'number') this.answers.push([expected]);
    else this.answers.push((typeof expected === 'string' ? wordSequence(expected).tokens : expected).map(idOf));
  }

  finish(): TrainingBlock {
    return {
      ids: this.ids,
      tokens: this.tokens.words,
      nodes: this.nodes.words,
      arrays: {
        ...ragged('cells', this.cells),
        ...ragged('answers', this.answers),
        leaves: new Int32Array(this.batch.leaves.values),
        paths: new Int32Array(this.batch.paths.values),
      },
    };
  }
}

function ragged(name: string, rows: number[][]): Record<string, Int32Array> {
  const sizes = Int32Array.from(rows, (row) => row.length);
  const values = new Int32Array(sizes.reduce((sum, size) => sum + size, 0));
  rows.reduce((at, row) => (values.set(row, at), at + row.length), 0);
  return { [name]: values, [`${name}_sizes`]: sizes };
}
