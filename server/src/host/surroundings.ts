import type { Surroundings } from '../engine/languages/language';

/** What the engine may learn about the files around this one. */
export function surroundingsOf(path: string | undefined): Surroundings {
  return { path };
}
