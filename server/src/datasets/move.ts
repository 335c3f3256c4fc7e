import { rename } from 'node:fs/promises';
import { setTimeout } from 'node:timers/promises';

/** How Windows refuses to replace a file that is open, or to move a folder that holds one. */
const IN_USE = ['EPERM', 'EACCES', 'EBUSY'];

/** A virus scanner or an indexer opens each new file for a moment. Three seconds in all outlast that. */
const RETRIES = 30;
const PAUSE_MILLISECONDS = 100;

/** Gives a finished file or folder its name, and waits a little if another program is in the way. */
export async function moveIntoPlace(from: string, to: string): Promise<void> {
  for (let retries = RETRIES; ; retries--) {
    try {
      return await rename(from, to);
    } catch (error) {
      const { code = '' } = error as NodeJS.ErrnoException;
      if (retries === 0 || !IN_USE.includes(code)) throw error;
      await setTimeout(PAUSE_MILLISECONDS);
    }
  }
}
