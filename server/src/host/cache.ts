import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import type * as z from 'zod';
import { digestOf } from '../engine/digest';

/** Keeps a result between runs. The cache only saves time, so one that can't be read or written is passed over. */
export async function cached<T>(key: unknown[], schema: z.ZodType<T>, compute: () => Promise<T>): Promise<T> {
  const folder = path.join(process.env.XDG_CACHE_HOME ?? path.join(homedir(), '.cache'), 'misnomer');
  const file = path.join(folder, `${digestOf(JSON.stringify(key))}.json`);
  try {
    return schema.parse(JSON.parse(readFileSync(file, 'utf8')));
  } catch {
    const value = await compute();
    try {
      mkdirSync(folder, { recursive: true });
      writeFileSync(`${file}.${process.pid}`, JSON.stringify(value));
      renameSync(`${file}.${process.pid}`, file);
    } catch {
      // The next run computes it again.
    }
    return value;
  }
}
