import { type Example, mapUnits } from '../../datasets/examples';
import type { Batch, Unit } from '../../datasets/units';
import type { Answer } from '../../engine/models/model';
import { loadModel } from '../load';
import { predictBatch } from '../predict-batch';

/** One line of `misnomer predict --json`. */
export interface PredictionLine extends Pick<Example, 'id' | 'name'> {
  prediction: Answer;
  label: string;
  score: number;
  truncated: boolean;
}

export async function predictUnits(folder: string, units: Unit[]): Promise<Batch<PredictionLine>> {
  const model = await loadModel(folder);
  const examples = await mapUnits(units, (opened) => opened.examples(model.manifest.task));
  const { results, skips } = await predictBatch(model, examples);
  return {
    results: results.map(([{ id, name }, { answer, label, probability, truncatedAt }]) => ({
      id,
      name,
      prediction: answer,
      label,
      score: probability,
      truncated: truncatedAt !== undefined,
    })),
    skips,
  };
}
