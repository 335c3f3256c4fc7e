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

/** Where a file is or would be. Each link is followed before the `..` after it, as the system does. */
export function placeOf(file: string): string {
  const { root } = path.parse(file);
  const parts = file.slice(root.length).split(path.sep === '/' ? '/' : /[\\/]/);
  return parts.reduce(
    (folder, part) => {
      const next = path.join(folder, part);
      return statsOf(next) ? realpathSync(next) : next;
    },
    realpathSync(root || '.'),
  );
}

/** Of an absolute path, the nearest first. */
export function foldersAbove(file: string): string[] {
  const folder = path.dirname(file);
  return folder === file ? [] : [folder, ...foldersAbove(folder)];
}
