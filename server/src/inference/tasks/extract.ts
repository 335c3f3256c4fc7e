import { createHash } from 'node:crypto';
import { mapUnits } from '../../datasets/examples';
import type { Batch, Unit } from '../../datasets/units';
import { featuresOf } from '../../engine/models/features';
import type { ModelInput, Task } from '../../engine/models/manifest';
import { type TrainingBlock, trainingBlock, type TrainingExample } from '../../engine/models/training-block';
import { loadLanguage } from '../../host/languages';

export async function extract(units: Unit[], task: Task, input: ModelInput): Promise<Batch<TrainingBlock>> {
  const { results, skips } = await mapUnits(units, async (opened, attempt) => {
    const language = await loadLanguage(opened.unit.language);
    const examples: TrainingExample[] = [];
    for (const { id, line, text, expected } of opened.examples(task)) {
      await attempt(line, () => examples.push({ id, expected, features: featuresOf(text, task, input, language) }));
    }
    return examples;
  });
  return { results: [trainingBlock(results)], skips };
}

export interface CollectedFunction {
  id: string | number;
  text: string;
  /** Equal for functions that differ only in white space and comments. */
  fingerprint: string;
}

/** Also matches inside strings, which can only make two functions look more alike: the safe side for a test set. */
const SPACE_AND_COMMENTS = /\s+|\/\*[^]*?(?:\*\/|$)|(?:\/\/|# ).*/g;

export function collect(units: Unit[]): Promise<Batch<CollectedFunction>> {
  return mapUnits(units, (opened) =>
    opened.examples('defect').map(({ id, text }) => ({
      id,
      text,
      fingerprint: createHash('sha1').update(text.replace(SPACE_AND_COMMENTS, '')).digest('base64'),
    })),
  );
}
