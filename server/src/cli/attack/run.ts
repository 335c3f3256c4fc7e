import { type Input, unitsOf } from '../../datasets/input';
import { chunksOf, type Unit } from '../../datasets/units';
import type { Recipe } from '../../engine/attacks/strata';
import type { ModelFolder } from '../../host/models';
import { mapInPool } from '../../inference/pool';
import { Progress } from '../progress';
import { counted } from '../terminal';
import type { Journal } from './journal';

export const PROGRESS_STYLES = ['bar', 'json'] as const;

/** A line on stderr, with `--progress json`. Other lines there are messages. */
export interface ProgressLine {
  /** From 0 to 1. */
  fraction: number;
  /** Examples finished, those of an earlier, interrupted run included. */
  done: number;
}

export interface RunOptions {
  limit?: number;
  threads: number;
  progress: (typeof PROGRESS_STYLES)[number];
}

/** About half a second's work: little is lost to a kill, and small inputs still use every core. */
const CHUNK = { rows: 32, files: 4 };

/** Attacks what the journal doesn't have yet, and adds it in the input's order. */
export async function runAttack(
  input: Input,
  model: ModelFolder,
  recipes: Recipe[],
  journal: Journal,
  { limit = Infinity, threads, progress }: RunOptions,
): Promise<void> {
  const { done } = journal;
  if (done.examples >= limit) return;
  using bar = progress === 'bar' ? new Progress() : undefined;

  async function* remaining(finished: number): AsyncGenerator<Unit[]> {
    const size = input.kind === 'dataset' ? CHUNK.rows : CHUNK.files;
    for await (const chunk of chunksOf(unitsOf(input, model.manifest.language), size)) if (finished-- <= 0) yield chunk;
  }
  const batches = mapInPool(
    remaining(done.chunks),
    async (tasks, chunk) => ({
      ...(await tasks.attackUnits(model.path, chunk, recipes, limit)),
      read: chunk.at(-1)!.fraction,
    }),
    threads,
  );
  for await (const { results, skips, read } of batches) {
    await journal.append({ results: results.slice(0, limit - done.examples), skips });
    const line: ProgressLine = { fraction: Math.max(read, done.examples / limit), done: done.examples };
    if (bar) bar.update(line.fraction, counted(line.done, 'example'));
    else process.stderr.write(`${JSON.stringify(line)}\n`);
    if (done.examples === limit) return;
  }
}
