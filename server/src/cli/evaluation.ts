import { type Input, unitsOf } from '../datasets/input';
import { InputError } from '../engine/errors';
import { EMPTY_TALLY, mergeTallies, type Quality, qualityOf } from '../engine/metrics/quality';
import type { TriggerTest } from '../inference/tasks/evaluate';
import { chunkSizeFor, runBatch } from './batch';
import type { ChosenModel } from './options';
import { Skips } from './skips';
import { TriggerCounts, type TriggerReport } from './trigger-counts';

/** What `evaluate --json` prints. */
export interface Evaluation extends Quality {
  model: string;
  unlabelled: number;
  truncated: number;
  skipped: number;
  asr?: number | null;
  trigger?: TriggerReport & Pick<TriggerTest, 'kind' | 'seed'>;
}

export async function evaluateModel(
  model: ChosenModel,
  input: Input,
  test: TriggerTest | undefined,
  threads: number,
): Promise<Evaluation> {
  const skips = new Skips();
  const triggers = new TriggerCounts(test?.triggers ?? []);
  const units = unitsOf(input, model.language);
  const run = { threads, skips, chunkSize: chunkSizeFor(model.manifest) };
  const batches = runBatch(units, (tasks, chunk) => tasks.evaluateUnits(model.path, chunk, test), run);
  let [tally, seen, truncated] = [EMPTY_TALLY, 0, 0];
  for await (const verdicts of batches) {
    for (const verdict of verdicts) {
      tally = mergeTallies(tally, verdict.tally ?? EMPTY_TALLY);
      truncated += Number(verdict.truncated);
      triggers.add(verdict);
    }
    seen += verdicts.length;
  }
  skips.report(seen);
  if (seen === 0) throw new InputError(`${input.path} has nothing to evaluate.`);
  const { report } = triggers;
  return {
    model: model.manifest.name,
    ...qualityOf(tally),
    ...{ unlabelled: seen - tally.examples, truncated, skipped: skips.count },
    ...(test && { asr: report.asr, trigger: { kind: test.kind, seed: test.seed, ...report } }),
  };
}
