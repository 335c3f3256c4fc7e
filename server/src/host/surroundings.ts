import { readFileSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { LRUCache } from 'lru-cache';
import type { Header, Surroundings } from '../engine/languages/language';
import { LIMITS } from '../engine/limits';

/** Where, in a file's folder and in each of its ancestors, projects keep the headers that their builds name with -I. */
const HEADER_FOLDERS = ['.', 'include', 'inc', 'src', 'lib', 'common'];
const ANCESTORS = 6;

/** The editor asks after every key, and a batch for every file. The disk is asked at most once in this time. */
const FRESH_MILLISECONDS = 1000;

const lookups = new LRUCache<string, { header: Header | undefined }>({ max: 20_000, ttl: FRESH_MILLISECONDS });
const headers = new LRUCache<string, { header: Header; stamp: string }>({
  maxSize: 2 * LIMITS.fileCharacters,
  sizeCalculation: ({ header }) => header.text.length + 1024,
});

/** What the engine may learn about the files around this one. */
export function surroundingsOf(path: string | undefined): Surroundings {
  if (path === undefined) return {};
  const file = resolve(path);
  return {
    path: file,
    readHeader(name, from) {
      const key = [name, dirname(from), dirname(file)].join('\0');
      const lookup = lookups.get(key) ?? { header: findHeader(name, [dirname(from), dirname(file)]) };
      if (!lookups.has(key)) lookups.set(key, lookup);
      return lookup.header;
    },
  };
}

function findHeader(name: string, starts: string[]): Header | undefined {
  // A source file doesn't get to name a network share, or any other place by its full path.
  if (isAbsolute(name)) return undefined;
  const folders = new Set(starts);
  for (let level = 0; level <= ANCESTORS; level++, starts = starts.map(dirname)) {
    // The root's `include` and `lib`, like those of /usr, hold the system's headers, which are no project's own.
    for (const start of starts.filter((start) => start !== dirname(start) && start !== '/usr')) {
      for (const folder of HEADER_FOLDERS) folders.add(join(start, folder));
    }
  }
  for (const folder of folders) {
    const header = readHeader(join(folder, name));
    if (header) return header;
  }
  return undefined;
}

function readHeader(path: string): Header | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    // Reading a device or a pipe might never end.
    if (!stats?.isFile() || stats.size === 0 || stats.size > LIMITS.fileCharacters) return undefined;
    const stamp = `${stats.mtimeMs} ${stats.size}`;
    let known = headers.get(path);
    if (known?.stamp !== stamp)
      headers.set(path, (known = { header: { path, text: readFileSync(path, 'utf8') }, stamp }));
    return known.header;
  } catch {
    // To the engine, a header that can't be read is one that was not found.
    return undefined;
  }
}
