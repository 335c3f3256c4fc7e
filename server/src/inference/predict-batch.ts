import type { Example } from '../datasets/examples';
import type { Batch } from '../datasets/units';
import { isInputError } from '../engine/errors';
import type { Model, Prediction } from '../engine/models/model';

type Question = Pick<Example, 'text' | 'partner' | 'file' | 'line'>;

/** Texts in one call at most, so that a file of any size needs little memory. */
const CALL = 256;

/** Pairs each example with its prediction. One that the model refuses joins the skips, and costs the rest nothing. */
export async function predictBatch<T extends Question>(model: Model, batch: Batch<T>): Promise<Batch<[T, Prediction]>> {
  const results: [T, Prediction][] = [];
  const skips = [...batch.skips];
  const ask = async (examples: T[]): Promise<void> => {
    try {
      const predictions = await model.predict(
        examples.map(({ text, partner }) => (partner === undefined ? text : [partner, text])),
        // A classifier's other labels are free. A second name would cost a beam search.
        'labels' in model.manifest ? Infinity : 1,
      );
      examples.forEach((example, index) => results.push([example, predictions[index]!]));
    } catch (error) {
      if (!isInputError(error)) throw error;
      if (examples.length > 1) for (const example of examples) await ask([example]);
      else skips.push({ file: examples[0]!.file, line: examples[0]!.line, reason: error.message });
    }
  };
  for (let start = 0; start < batch.results.length; start += CALL) await ask(batch.results.slice(start, start + CALL));
  return { results, skips };
}
