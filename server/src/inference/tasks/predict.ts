import { type Example, mapUnits } from '../../datasets/examples';
import type { Batch, Unit } from '../../datasets/units';
import { type Answer, probabilitiesIn } from '../../engine/models/model';
import { loadModel } from '../load';
import { predictBatch } from '../predict-batch';

/** One line of `misnomer predict --json`. */
export interface PredictionLine extends Pick<Example, 'id' | 'name'> {
  prediction: Answer;
  label: string;
  score: number;
  /** A classifier's, one for each label in order. */
  probabilities?: number[];
  truncated: boolean;
}

export async function predictUnits(folder: string, units: Unit[]): Promise<Batch<PredictionLine>> {
  const model = await loadModel(folder);
  const examples = await mapUnits(units, (opened) => opened.examples(model.manifest.task));
  const { results, skips } = await predictBatch(model, examples);
  return {
    results: results.map(([{ id, name }, prediction]) => ({
      id,
      name,
      prediction: prediction.answer,
      label: prediction.label,
      score: prediction.probability,
      probabilities: 'labels' in model.manifest ? probabilitiesIn(prediction) : undefined,
      truncated: prediction.seen !== undefined,
    })),
    skips,
  };
}
