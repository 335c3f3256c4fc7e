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

test('a file that is open for a moment is replaced once it is free', async () => {
  const folder = folderWith({ 'out.json': 'old' });
  vi.mocked(rename).mockRejectedValueOnce(IN_USE).mockRejectedValueOnce(IN_USE);
  await new Outputs([]).write(path.join(folder, 'out.json'), 'new');
  expect(read(folder, 'out.json')).toBe('new');
});

test('a file that stays open is left as it was, with a message', async () => {
  const folder = folderWith({ 'out.json': 'old' });
  vi.mocked(rename).mockRejectedValue(IN_USE);
  await expect(new Outputs([]).write(path.join(folder, 'out.json'), 'new')).rejects.toThrow(
    /out\.json can't be written/,
  );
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

test('on a drive that numbers every file 0, an output is still told from an input', () => {
  const folder = folderWith({ 'in.jsonl': '', 'out.jsonl': '' });
  const [input, output] = [path.join(folder, 'in.jsonl'), path.join(folder, 'out.jsonl')];
  const unnumbered = Object.assign(statSync(input, { bigint: true }), { ino: 0n });
  vi.mocked(statSync).mockReturnValue(unnumbered);
  const outputs = new Outputs([input]);
  expect(() => outputs.check(output)).not.toThrow();
  expect(() => outputs.check(input)).toThrow(/is an input/);
});
