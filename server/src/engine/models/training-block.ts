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

export function trainingBlock(examples: readonly TrainingExample[]): TrainingBlock {
  const tokens = new OpenVocabulary();
  const nodes = new OpenVocabulary();
  const batch = new PathBatch(tokens.idOf, nodes.idOf);
  const cells = examples.flatMap(({ features }) =>
    features.map((one) => (one.kind === 'paths' ? batch.triplesOf(one) : one.tokens.map(tokens.idOf))),
  );
  const answers = examples.map(({ expected = [] }) => {
    if (typeof expected === 'number') return [expected];
    return (typeof expected === 'string' ? wordSequence(expected).tokens : expected).map(tokens.idOf);
  });
  return {
    ids: examples.map(({ id }) => id),
    tokens: tokens.words,
    nodes: nodes.words,
    arrays: {
      ...ragged('cells', cells),
      ...ragged('answers', answers),
      leaves: new Int32Array(batch.leaves.values),
      paths: new Int32Array(batch.paths.values),
    },
  };
}

function ragged(name: string, rows: number[][]): Record<string, Int32Array> {
  const sizes = Int32Array.from(rows, (row) => row.length);
  const values = new Int32Array(sizes.reduce((sum, size) => sum + size, 0));
  rows.reduce((at, row) => (values.set(row, at), at + row.length), 0);
  return { [name]: values, [`${name}_sizes`]: sizes };
}
