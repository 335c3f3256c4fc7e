// Windows can't be run here, so its file systems' answers are put in place of ours.
import { readdirSync, statSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import path from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { Outputs } from '../../server/src/datasets/output';
import { OutputFolder } from '../../server/src/datasets/output-folder';
import { folderWith } from '../support/cli';
import { read } from '../support/data';

vi.mock('node:fs', { spy: true });
vi.mock('node:fs/promises', { spy: true });
vi.mock('node:timers/promises', () => ({ setTimeout: async () => undefined }));
afterEach(() => void vi.resetAllMocks());

const IN_USE = Object.assign(new Error('operation not permitted'), { code: 'EPERM', syscall: 'rename' });

const write = (file: string, text: string) => new Outputs({ inputs: [], named: [file] }).write(file, text);

test('a file that is open for a moment is replaced once it is free', async () => {
  const folder = folderWith({ 'out.json': 'old' });
  vi.mocked(rename).mockRejectedValueOnce(IN_USE).mockRejectedValueOnce(IN_USE);
  await write(path.join(folder, 'out.json'), 'new');
  expect(read(folder, 'out.json')).toBe('new');
});

test('a file that stays open is left as it was, with a message', async () => {
  const folder = folderWith({ 'out.json': 'old' });
  vi.mocked(rename).mockRejectedValue(IN_USE);
  await expect(write(path.join(folder, 'out.json'), 'new')).rejects.toThrow(/out\.json can't be written/);
  expect([readdirSync(folder), read(folder, 'out.json')]).toEqual([['out.json'], 'old']);
});

test('a folder that holds an open file gets its name once the file is free', async () => {
  const parent = folderWith();
  const folder = new OutputFolder(path.join(parent, 'model'));
  vi.mocked(rename).mockRejectedValueOnce(IN_USE);
  await folder.finish();
  folder[Symbol.dispose]();
  expect(readdirSync(parent)).toEqual(['model']);
});

test('on a drive that numbers every file 0, an output is still told from an input', async () => {
  const folder = folderWith({ 'in.jsonl': '', 'out.jsonl': '' });
  const [input, output] = [path.join(folder, 'in.jsonl'), path.join(folder, 'out.jsonl')];
  const actual = await vi.importActual<{ statSync: typeof statSync }>('node:fs');
  vi.mocked(statSync).mockImplementation((file, options) => {
    const stats = actual.statSync(file, options);
    return stats && Object.assign(stats, { ino: 0n });
  });
  expect(() => new Outputs({ inputs: [input], named: [output] })).not.toThrow();
  expect(() => new Outputs({ inputs: [input], named: [input] })).toThrow(/is an input/);
});
