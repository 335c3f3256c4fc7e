// Whether two paths lead to one file.
import { type BigIntStats, realpathSync, statSync } from 'node:fs';
import path from 'node:path';

export function statsOf(file: string): BigIntStats | undefined {
  try {
    return statSync(file, { bigint: true, throwIfNoEntry: false });
  } catch {
    // A path that can't be followed leads to no input, and writing to it will say what is wrong.
    return undefined;
  }
}

/** The same through any symbolic or hard link, and any spelling of the path. Undefined if nothing is there. */
export function identityOf(file: string): string | undefined {
  const stats = statsOf(file);
  // Some network and cloud drives on Windows give every file the number 0.
  return stats && (stats.ino === 0n ? realpathSync(file).toLowerCase() : `${stats.dev}:${stats.ino}`);
}

/** Where a file is or would be, with every link followed. */
export function placeOf(file: string): string {
  const whole = path.resolve(file);
  const existing = [whole, ...foldersAbove(whole)].find(statsOf);
  return existing === undefined ? whole : path.join(realpathSync(existing), path.relative(existing, whole));
}

/** Of an absolute path, the nearest first. */
export function foldersAbove(file: string): string[] {
  const folder = path.dirname(file);
  return folder === file ? [] : [folder, ...foldersAbove(folder)];
}
