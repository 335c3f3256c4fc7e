import { type Input, unitsOf, withLabelsOf } from '../datasets/input';
import type { Batch, Skip, Unit } from '../datasets/units';
import { InputError } from '../engine/errors';
import { EMPTY_TALLY, mergeTallies, type Quality, qualityOf } from '../engine/metrics/quality';
import type { Work } from '../inference/pool';
import type { TriggerTest, Verdict } from '../inference/tasks/evaluate';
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

type Outcome = Verdict | Skip;

/** With a `limit`, only the first so many examples count, and only what was skipped on the way to them. */
export async function evaluateModel(
  model: ChosenModel,
  input: Input,
  test: TriggerTest | undefined,
  threads: number,
  limit = Infinity,
): Promise<Evaluation> {
  const skips = new Skips();
  const triggers = new TriggerCounts(test?.triggers ?? []);
  const units = unitsOf(withLabelsOf(input, model.manifest), model.language);
  // A chunk's skips stay with its verdicts, because the limit may fall between them.
  const work: Work<Unit[], Batch<Outcome>> = async (tasks, chunk) => ({
    results: inOrder(await tasks.evaluateUnits(model.path, chunk, test), chunk),
    skips: [],
  });
  const run = { threads, skips, chunkSize: chunkSizeFor(model.manifest) };
  let [tally, seen, truncated] = [EMPTY_TALLY, 0, 0];
  for await (const outcomes of runBatch(units, work, run)) {
    for (const outcome of outcomes) {
      if (seen === limit) break;
      if ('reason' in outcome) {
        skips.add([outcome]);
        continue;
      }
      tally = mergeTallies(tally, outcome.tally ?? EMPTY_TALLY);
      truncated += Number(outcome.truncated);
      triggers.add(outcome);
      seen++;
    }
    if (seen === limit) break;
  }
  skips.report(seen);
  if (seen === 0) throw new InputError(`${input.path} has nothing to evaluate.`);
  const { report } = triggers;
  return {
    model: model.manifest.name,
    ...qualityOf(tally, 'labels' in model.manifest ? model.manifest.labels : undefined),
    ...{ unlabelled: seen - tally.examples, truncated, skipped: skips.count },
    ...(test && { asr: report.asr, trigger: { kind: test.kind, seed: test.seed, ...report } }),
  };
}

/** As they come in the input. */
function inOrder({ results, skips }: Batch<Verdict>, chunk: Unit[]): Outcome[] {
  const places = new Map(chunk.map(({ path }, at) => [path, at]));
  return [...results, ...skips].sort(
    (a, b) => places.get(a.file)! - places.get(b.file)! || (a.line ?? 0) - (b.line ?? 0),
  );
}
