import { type Input, unitsOf } from '../datasets/input';
import type { Batch, Unit } from '../datasets/units';
import type { Recipe } from '../engine/attacks/strata';
import { type Effect, type Figures, Totals } from '../engine/attacks/totals';
import { InputError } from '../engine/errors';
import type { LanguageId } from '../engine/languages/language';
import type { Task } from '../engine/models/manifest';
import type { ModelFolder } from '../host/models';
import type { Work } from '../inference/pool';
import type { Lot } from '../inference/tasks/attack';
import { runBatch } from './batch';
import { Skips } from './skips';

export interface Sampling {
  sample: number;
  seed: number;
  threads: number;
  /** Only functions that have a variable to rename. */
  withVariable: boolean;
}

/**
 * A uniform sample of an input's examples, in random order: any head of it is a uniform sample too. `read` is
 * the share of its rows or files that could be read.
 */
export async function drawSample(
  input: Input,
  language: LanguageId,
  sampling: Sampling,
  task: Task,
): Promise<{ lots: Lot[]; read: number }> {
  const { sample, seed, threads, withVariable } = sampling;
  const skips = new Skips();
  let lots: Lot[] = [];
  let units = 0;
  // Once the sample is full, only a lower ticket can enter it, so most examples need no analysis.
  const draw: Work<Unit[], Batch<Lot>> = async (tasks, chunk) => {
    const batch = await tasks.drawLots(chunk, seed, lots[sample - 1]?.ticket ?? Infinity, withVariable, task);
    units += chunk.length;
    return batch;
  };
  for await (const drawn of runBatch(unitsOf(input, language), draw, { threads, skips })) {
    lots = [...lots, ...drawn].sort((a, b) => a.ticket - b.ticket).slice(0, sample);
  }
  skips.report(lots.length);
  if (lots.length > 0) return { lots, read: Math.max(0, 1 - skips.count / units) };
  throw new InputError(`${input.path} has no function${withVariable ? ' with a variable to rename' : ''}.`);
}

/** The figures of each recipe on the same examples. Each example is analysed and predicted once for all of them. */
export async function measure(model: ModelFolder, lots: Lot[], recipes: Recipe[], threads: number): Promise<Figures[]> {
  const ids = new Set(lots.map(({ id }) => id));
  const units = [...new Map(lots.map(({ unit }) => [unit.kind === 'row' ? unit.index : unit.path, unit])).values()];
  const queue = units.map((unit, index) => ({ ...unit, fraction: (index + 1) / units.length }));
  const labels = 'labels' in model.manifest ? model.manifest.labels : undefined;
  const totals = recipes.map(() => new Totals(0, labels));
  const skips = new Skips();
  const work: Work<Unit[], Batch<Effect[]>> = (tasks, chunk) => tasks.measureRecipes(model.path, chunk, recipes, ids);
  let done = 0;
  for await (const examples of runBatch(queue, work, { threads, skips, chunkSize: 32 })) {
    for (const effects of examples) effects.forEach((effect, index) => totals[index]!.add(effect));
    done += examples.length;
  }
  skips.report(done);
  return totals.map((total) => total.figures());
}
