import type { Remote } from 'comlink';
import { pMapIterable } from 'p-map';
import { InferenceProcess, ModelCrash } from './process';
import type { Tasks } from './tasks';

/** Sends one chunk to a child. It may be called twice for a chunk, if the first child dies. */
export type Work<Chunk, Result> = (tasks: Remote<Tasks>, chunk: Chunk) => Promise<Result>;

/** Chunks that each thread may finish ahead of a slow one. */
const LOOKAHEAD = 8;

/**
 * Maps chunks to results, in order, on up to `threads` child processes. Each starts when there is work for it, and
 * all end with the loop that reads the results.
 */
export async function* mapInPool<Chunk, Result>(
  chunks: AsyncIterable<Chunk> | Iterable<Chunk>,
  work: Work<Chunk, Result>,
  threads: number,
): AsyncGenerator<Result> {
  const all: InferenceProcess[] = [];
  const idle: InferenceProcess[] = [];
  let ended = false;

  const run = async (chunk: Chunk): Promise<Result> => {
    if (idle.length === 0) idle.push((all[all.length] = new InferenceProcess()));
    const child = idle.pop()!;
    const attempt = (): Promise<Result> =>
      ended ? Promise.reject(new Error('The pool has ended.')) : child.call((tasks) => work(tasks, chunk));
    try {
      return await attempt();
    } catch (error) {
      if (error instanceof ModelCrash) return await attempt();
      throw error;
    } finally {
      idle.push(child);
    }
  };

  try {
    yield* pMapIterable(chunks, run, {
      concurrency: threads,
      backpressure: threads * LOOKAHEAD,
    }) as AsyncIterable<Result>;
  } finally {
    ended = true;
    for (const child of all) child[Symbol.dispose]();
  }
}
