import { setImmediate } from 'node:timers/promises';

const running = new Map<string | number, AbortController>();

/**
 * Runs work that calls `pause` between batches, which lets other requests in. Gives undefined if it was cancelled.
 */
export async function cancellable<T>(
  id: string | number,
  work: (pause: () => Promise<void>) => Promise<T>,
): Promise<T | undefined> {
  const controller = new AbortController();
  running.set(id, controller);
  try {
    return await work(async () => {
      await setImmediate();
      controller.signal.throwIfAborted();
    });
  } catch (error) {
    if (controller.signal.aborted) return undefined;
    throw error;
  } finally {
    if (running.get(id) === controller) running.delete(id);
  }
}

export function cancel(id: string | number): void {
  running.get(id)?.abort();
}
