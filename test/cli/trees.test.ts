import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { readTree } from '../../server/src/datasets/tree';
import { folderWith, misnomer, parseJsonLines } from '../support/cli';
import { read, readJson } from '../support/data';

/** Each file has a function of its own. */
const sources = (names: string[]) =>
  Object.fromEntries(names.map((name, at) => [name, `int f${at}(int size) { return size + ${at}; }\n`]));

function git(cwd: string, ...args: string[]): string {
  const settings = ['core.excludesFile=', 'core.ignoreCase=false', 'user.name=Test', 'user.email=test@example.com'];
  return execFileSync('git', [...settings.flatMap((it) => ['-c', it]), ...args], { cwd, encoding: 'utf8' });
}

function predictIn(cwd: string, ...args: string[]) {
  const { stdout, ...rest } = misnomer(['predict', ...args, '--json', '--threads', 1], { cwd });
  return { files: parseJsonLines(stdout).map(({ id }) => id.split(':')[0]), ...rest };
}

const namesIn = (folder: string) => readTree(folder, {}).sources.map(({ name }) => name);

test('a tree has the files that git lists, from its root or from a folder in it', () => {
  const root = folderWith({
    ...sources(['a.c', 'top.c', 'x.gen.c', 'X.GEN.c', 'private.c', 'build/a.c', 'build/keep.c', '#a.c', 'a b.c']),
    ...sources(['src/top.c', 'src/x.gen.c', 'src/keep.gen.c', 'src/private.c', 'src/own.c', 'src/deep/own.c']),
    ...sources(['src/build/a.c', 'src/build/x.gen.c', 'src/[x]/build/a.c', 'doc/a/b/c.c', 'doc/keep.c', 'build.c']),
    '.gitignore': '\uFEFF*.gen.c\r\n/top.c\nbuild/\n!build/keep.c\n\\#a.c\ndoc/**/c.c\n# a.c\na b.c  \n',
    'src/.gitignore': '!keep.gen.c\n/own.c\n!build/\n!private.c\n',
  });
  git(root, 'init', '--quiet');
  mkdirSync(path.join(root, '.git', 'info'), { recursive: true });
  writeFileSync(path.join(root, '.git', 'info', 'exclude'), 'private.c\n');
  const listedIn = (folder: string) =>
    git(folder, 'ls-files', '-z', '--others', '--exclude-standard')
      .split('\0')
      .filter((name) => name.endsWith('.c'))
      .sort();

  expect(listedIn(root)).toHaveLength(10);
  expect(predictIn(root, '.').files.sort()).toEqual(listedIn(root));
  for (const folder of ['src', 'src/build', 'doc'].map((name) => path.join(root, name))) {
    expect(namesIn(folder).sort()).toEqual(listedIn(folder));
  }
  expect(namesIn(path.join(root, 'build'))).toEqual(['a.c', 'keep.c']);
  expect(predictIn(root, 'x.gen.c').files).toEqual(['x.gen.c']);

  git(root, 'commit', '--quiet', '--allow-empty', '--no-gpg-sign', '--message', 'Start');
  const linked = path.join(folderWith(), 'linked');
  git(root, 'worktree', 'add', '--quiet', linked);
  for (const name of ['a.c', 'private.c']) writeFileSync(path.join(linked, name), '');
  expect([namesIn(linked), listedIn(linked)]).toEqual([['a.c'], ['a.c']]);
});

test('packages and exclusions are left out and counted once, and capitals are accepted', () => {
  const cwd = folderWith({
    ...sources(['MAIN.C', 'a_test.c', 'gen.c', 'node_modules/a.c', 'env/a.c', 'conda/a.c', 'vendor/a.c']),
    ...{ '.gitignore': 'gen.c', 'env/pyvenv.cfg': '', 'conda/conda-meta/history': '' },
  });
  expect(predictIn(cwd, '.', '--exclude', './vendor', '--exclude', '*_test.c')).toEqual({
    status: 0,
    files: ['MAIN.C'],
    stderr:
      'Left out 4 folders and 2 files of . (ignored by git: 1, installed packages: 3, matched by --exclude: 2).\n',
  });
  expect(predictIn(cwd, '.', '--no-ignore').files).toHaveLength(7);
  expect(namesIn(path.join(cwd, 'env'))).toEqual(['a.c']);
});

test("a folder or a file that can't be read is a counted skip", () => {
  const cwd = folderWith({ ...sources(['in/a.c']), 'in/b.py': 'def f(size):\n    return size\n' });
  const inLatin1 = (name: string) => Buffer.concat([Buffer.from(`${cwd}/in/`), Buffer.from(name, 'latin1')]);
  writeFileSync(inLatin1('caf\xe9.c'), '');
  mkdirSync(inLatin1('d\xe9j\xe0'));

  const { status, files, stderr } = predictIn(cwd, 'in');
  expect([status, files]).toEqual([0, ['a.c', 'b.py']]);
  expect(stderr).toMatch(/^Skipped 2 items:\n.*The folder's name is not valid UTF-8.*\n.*The file's name is not/);
  const rewritten = misnomer(['rewrite', 'in', '--transform', 'rename', '--out', 'out', '--json'], { cwd });
  expect(JSON.parse(rewritten.stdout)).toMatchObject({ files: 2, skipped: 2 });
  expect(misnomer(['attack', 'in', '--exclude', '*.py', '--out', 'run'], { cwd }).stderr).toMatch(/Skipped 2 items/);
  expect(readJson(cwd, 'run', 'summary.json').replay).toContain("--exclude '*.py'");
});

test("collect's --exclude takes inputs and patterns, and refuses what is neither", () => {
  const files = sources(['src/a.c', 'src/b.c', 'src/b_test.c']);
  const cwd = folderWith({ ...files, 'train.jsonl': JSON.stringify({ func: files['src/a.c'] }) });
  const collect = (...exclude: string[]) => misnomer(['collect', 'src', '--out', 'o.jsonl', ...exclude], { cwd });
  expect(collect('--exclude', 'train.jsonl', '--exclude', '*_test.c').status).toBe(0);
  expect(parseJsonLines(read(cwd, 'o.jsonl')).map(({ idx }) => idx)).toEqual(['src/b.c:1:5']);
  expect(collect('--exclude', 'trian.jsonl')).toMatchObject({ status: 2, stderr: expect.stringMatching(/nothing/) });
});
