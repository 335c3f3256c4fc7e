import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import type * as z from 'zod';
import { digestOf } from '../engine/digest';

/** Keeps a result between runs. The cache only saves time, so one that can't be read or written is passed over. */
export async function cached<T>(key: unknown[], schema: z.ZodType<T>, compute: () => Promise<T>): Promise<T> {
  const file = path.join(cacheFolder(), `${digestOf(JSON.stringify(key))}.json`);
  try {
    return schema.parse(JSON.parse(readFileSync(file, 'utf8')));
  } catch {
    const value = await compute();
    try {
      mkdirSync(path.dirname(file), { recursive: true });
      // In place, since Windows can't rename over a file that another process is reading. Half a file doesn't parse.
      writeFileSync(file, JSON.stringify(value));
    } catch {
      // The next run computes it again.
    }
    return value;
  }
}

export function cacheFolder(): string {
  const { XDG_CACHE_HOME = '', LOCALAPPDATA } = process.env;
  // An empty or relative value would put the cache into the user's project, and XDG's specification says to ignore it.
  if (path.isAbsolute(XDG_CACHE_HOME)) return path.join(XDG_CACHE_HOME, 'misnomer');
  if (process.platform === 'win32' && LOCALAPPDATA) return path.join(LOCALAPPDATA, 'misnomer', 'Cache');
  if (process.platform === 'darwin') return path.join(homedir(), 'Library', 'Caches', 'misnomer');
  return path.join(homedir(), '.cache', 'misnomer');
}
