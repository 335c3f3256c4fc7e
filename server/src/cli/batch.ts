import { type Batch, chunksOf, type Unit } from '../datasets/units';
import { isPretrained, type Manifest } from '../engine/models/manifest';
import { mapInPool, type Work } from '../inference/pool';
import { Progress } from './progress';
import type { Skips } from './skips';

export interface BatchRun {
  threads: number;
  skips: Skips;
  /** Files or rows in one chunk at most. Slow work wants few. */
  chunkSize?: number;
  /** No progress bar: for results that go to the same terminal as they come. */
  quiet?: boolean;
}

/** A pretrained model is slow, and small chunks keep every thread busy to the end. */
export function chunkSizeFor(manifest: Manifest): number | undefined {
  return isPretrained(manifest) ? 8 : undefined;
}

/** Runs a task over the units on all threads, and gives its results in order, a chunk's worth at a time. */
export async function* runBatch<T>(
  units: AsyncIterable<Unit> | Iterable<Unit>,
  work: Work<Unit[], Batch<T>>,
  { threads, skips, chunkSize, quiet }: BatchRun,
): AsyncGenerator<T[]> {
  using progress = quiet ? undefined : new Progress();
  let done = 0;
  const tracked: Work<Unit[], Batch<T> & { fraction: number }> = async (tasks, chunk) => ({
    ...(await work(tasks, chunk)),
    fraction: chunk.at(-1)!.fraction,
  });
  for await (const batch of mapInPool(chunksOf(units, chunkSize), tracked, threads)) {
    skips.add(batch.skips);
    progress?.update(batch.fraction, `${(done += batch.results.length)} done`);
    yield batch.results;
  }
}
