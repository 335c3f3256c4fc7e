import { mkdirSync, readdirSync, rmdirSync } from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { lock } from 'proper-lockfile';
import { statsOf } from '../datasets/file-identity';
import { causeOf } from '../datasets/text';
import { InputError } from '../engine/errors';
import { say } from './terminal';

/** A run touches its lock this often. A lock that has been left alone for `STALE_MS` is a killed run's. */
const [TOUCH_MS, STALE_MS] = [1000, 5000];
const LOOK_MS = 100;

/** Keeps other runs out of a folder of outputs, on this machine or another, until it is disposed of. */
export async function lockFolder(folder: string): Promise<AsyncDisposable> {
  const lockfilePath = path.join(folder, '.misnomer.lock');
  const onCompromised = (): never => {
    say(`This run was held up, and another may have taken ${folder} over. Run it again to go on.`);
    process.exit(2);
  };
  let first: bigint | undefined;
  for (;;) {
    try {
      const made = mkdirSync(folder, { recursive: true });
      const release = await lock(folder, { lockfilePath, stale: STALE_MS, update: TOUCH_MS, onCompromised });
      return {
        async [Symbol.asyncDispose]() {
          await release();
          if (made && readdirSync(folder).length === 0) rmdirSync(folder);
        },
      };
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ELOCKED') {
        throw new InputError(`${folder} can't be written (${causeOf(error)}).`);
      }
    }
    const touched = statsOf(lockfilePath)?.mtimeMs;
    if (touched !== (first ??= touched)) {
      throw new InputError(`Another run is writing to ${folder}. Wait for it, or choose another --out.`);
    }
    await setTimeout(LOOK_MS);
  }
}
