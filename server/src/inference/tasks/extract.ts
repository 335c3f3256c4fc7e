import { mapUnits } from '../../datasets/examples';
import type { Batch, Unit } from '../../datasets/units';
import { featuresOf } from '../../engine/models/features';
import type { FeatureInput, Task } from '../../engine/models/manifest';
import { BlockBuilder, type TrainingBlock } from '../../engine/models/training-block';
import { loadLanguage } from '../../host/languages';

export async function extract(units: Unit[], task: Task, input: FeatureInput): Promise<Batch<TrainingBlock>> {
  const block = new BlockBuilder();
  const { skips } = await mapUnits(units, async (opened, attempt) => {
    const language = await loadLanguage(opened.unit.language);
    for (const { id, line, text, partner, expected, span } of opened.examples(task)) {
      const texts = partner === undefined ? [text] : [partner, text];
      const source = opened.row ? undefined : { file: opened.file, span };
      await attempt(line, () =>
        block.add({ id, expected, features: texts.map((one) => featuresOf(one, task, input, language, source)) }),
      );
    }
    return [];
  });
  return { results: [block.finish()], skips };
}
