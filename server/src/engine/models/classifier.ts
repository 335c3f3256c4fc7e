import { InputError } from '../errors';
import { type Graph, rowOf } from './graph';
import type { Prediction, Scorer } from './model';
import type { Batch, Reader } from './reader';

/** A model whose one graph gives a probability for each label. */
export function classifier(labels: readonly string[], reader: Reader, graph: Graph<'probabilities'>): Scorer {
  const probabilitiesOf = async ({ inputs, rows }: Batch): Promise<number[][]> => {
    const { probabilities } = await graph(inputs);
    if (probabilities.data.length !== rows.length * labels.length) {
      throw new InputError(`The model's manifest lists ${labels.length} labels, which its graph doesn't give.`);
    }
    return rows.map((_, row) => [...rowOf(probabilities, row)]);
  };
  return {
    predict: (texts, top = 1) =>
      reader.map(texts, async (batch) =>
        (await probabilitiesOf(batch)).map((probabilities, row): Prediction => {
          const guesses = probabilities
            .map((probability, answer) => ({ answer, label: labels[answer]!, probability }))
            .sort((a, b) => b.probability - a.probability);
          return { ...guesses[0]!, top: guesses.slice(0, top), truncatedAt: batch.rows[row]!.truncatedAt };
        }),
      ),
    likelihood: (texts, answer) =>
      reader.map(texts, async (batch) => (await probabilitiesOf(batch)).map((row) => row[Number(answer)] ?? 0)),
  };
}
