import { readdirSync, truncateSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import * as z from 'zod';
import { cached, cacheFolder } from '../../server/src/host/cache';
import { folderWith } from '../support/cli';

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

test.each([
  ['linux', '', path.join(homedir(), '.cache', 'misnomer')],
  ['linux', 'relative', path.join(homedir(), '.cache', 'misnomer')],
  ['darwin', undefined, path.join(homedir(), 'Library', 'Caches', 'misnomer')],
  ['win32', undefined, '/local/misnomer/Cache'],
  ['darwin', '/chosen', '/chosen/misnomer'],
] as const)('on %s, with XDG_CACHE_HOME=%j, the cache is in its usual place', (platform, chosen, folder) => {
  vi.spyOn(process, 'platform', 'get').mockReturnValue(platform);
  vi.stubEnv('XDG_CACHE_HOME', chosen);
  vi.stubEnv('LOCALAPPDATA', '/local');
  expect(cacheFolder()).toBe(folder);
});

test('a result is kept, and computed again if its file was cut short', async () => {
  vi.stubEnv('XDG_CACHE_HOME', folderWith());
  const ask = (fresh: string[]) => cached(['key'], z.array(z.string()), async () => fresh);
  expect([await ask(['first']), await ask(['second'])]).toEqual([['first'], ['first']]);
  truncateSync(path.join(cacheFolder(), readdirSync(cacheFolder())[0]), 4);
  expect(await ask(['third'])).toEqual(['third']);
});
