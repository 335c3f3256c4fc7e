import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { expect, test } from 'vitest';
import { CLI, folderWith } from '../support/cli';
import { example } from '../support/data';
import { tool } from './tools';

test('Neovim gets a hover and hints, and applies an action', () => {
  const script = path.join(import.meta.dirname, 'neovim.lua');
  const args = ['--headless', '--clean', '-n', '-l', script, process.execPath, CLI, example('Statistics.java')];
  const env = { ...process.env, XDG_STATE_HOME: folderWith() };
  const { hover, before, title, after } = JSON.parse(execFileSync(tool('NVIM'), args, { encoding: 'utf8', env }));
  expect(hover).toContain('L2 norm');
  expect(after).toBe(`⚑ ${before} → ${title.split(' → ')[1]}`);
});
