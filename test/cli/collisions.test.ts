// Every command that writes, against every way in which an output can land on another file.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, linkSync, mkdirSync, readdirSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { CLI, folderWith, misnomer, outputOf, parseJsonLines, toJsonLines } from '../support/cli';
import { devignRows, example, PAIRS, read, readJson, ROOT } from '../support/data';

const THEIRS = 'Notes that took a week.\n';

function workspace() {
  const cwd = folderWith({
    'd.jsonl': toJsonLines(devignRows(24)),
    't.txt': 'int spare;\n',
    'counts.tsv': 'token\tfrequency\nspare\t3\n',
    'src/net/util.c': read(example('checksum.c')),
    'pairs/pairs.txt': read(PAIRS),
    'pairs/data.jsonl': read(path.dirname(PAIRS), 'data.jsonl'),
  });
  cpSync(path.join(ROOT, 'models', 'c-defect'), path.join(cwd, 'm'), { recursive: true });
  return cwd;
}

const contentsOf = (cwd: string) =>
  readdirSync(cwd, { recursive: true, encoding: 'utf8' })
    .sort()
    .map((name) => [name, statSync(path.join(cwd, name)).isFile() && read(cwd, name)]);

function expectRefused(cwd: string, command: string, reason: RegExp) {
  const before = contentsOf(cwd);
  expect(misnomer(command.split(' '), { cwd }), command).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(reason),
  });
  expect(contentsOf(cwd)).toEqual(before);
}

/**
 * `@` stands for the output that the user names. `inputs` are files that the command reads, and `derived` those whose
 * names it chooses.
 */
const COMMANDS = [
  {
    command: 'attack d.jsonl --model m --counts counts.tsv --out out --sarif @',
    inputs: ['d.jsonl', 'm/misnomer.json', 'counts.tsv'],
    derived: [
      'results.jsonl',
      'summary.json',
      'report.html',
      'shard.json',
      'checkpoint.json',
      'results.unfinished',
    ].map((it) => `out/${it}`),
  },
  {
    command: 'compare c-defect m d.jsonl --corpus src --out out --sarif @',
    inputs: ['d.jsonl', 'm/model.onnx', 'src/net/util.c'],
    derived: ['out/comparison.json', 'out/report.html', 'out/b/results.jsonl'],
  },
  {
    first: 'attack d.jsonl --shard 1/1 --out shard',
    command: 'merge shard --out out --sarif @',
    inputs: ['shard/results.jsonl'],
    derived: ['out/summary.json', 'out/results.jsonl'],
  },
  {
    command: 'audit --model m --data d.jsonl --triggers t.txt --sarif @',
    inputs: ['m/vocabulary.json', 'd.jsonl', 't.txt'],
  },
  {
    command: 'scan d.jsonl --triggers t.txt --out out/d.jsonl --sarif @',
    inputs: ['d.jsonl', 't.txt'],
    others: ['out/d.jsonl'],
  },
  {
    command: 'scan pairs/pairs.txt --triggers t.txt --out @',
    name: 'out/p.txt',
    inputs: ['pairs/pairs.txt', 't.txt'],
    derived: ['out/data.jsonl'],
  },
  {
    command: 'poison pairs/pairs.txt --attack dead-code --rate 10 --triggers t.txt --out @',
    name: 'out/p.txt',
    inputs: ['pairs/pairs.txt', 't.txt'],
    derived: ['out/data.jsonl', 'out/p.txt.manifest.json'],
  },
  { command: 'collect src --exclude d.jsonl --out @', name: 'out/c.jsonl', inputs: ['src/net/util.c', 'd.jsonl'] },
  { command: 'extract d.jsonl --out @', inputs: ['d.jsonl'] },
  { command: 'rewrite src/net d.jsonl --transform dead-code --out out', derived: ['out/util.c', 'out/d.jsonl'] },
  { command: 'tokens --model m --plot out', derived: ['out/norm.svg'] },
];

describe.each(COMMANDS)('$command', ({ first, command, name = 'named', inputs = [], derived = [], others = [] }) => {
  const to = (output: string) => command.replace('@', output);

  test('replaces no input, no other output and no stranger; but replaces the file that it is told to, and its own', () => {
    const cwd = workspace();
    const at = (file: string) => path.join(cwd, file);
    if (first) outputOf(first.split(' '), { cwd });
    for (const input of inputs) expectRefused(cwd, to(input), /is an input/);
    if (command.includes('@')) {
      symlinkSync(at(inputs[0]), at(`soft-${path.basename(name)}`));
      linkSync(at(inputs[0]), at(`hard-${path.basename(name)}`));
      for (const link of ['soft', 'hard']) expectRefused(cwd, to(`${link}-${path.basename(name)}`), /is an input/);
      expectRefused(cwd, to(`nowhere/../${inputs[0]}`), /is an input/);
      // Only a list of pairs can go where one is named, so that is refused either way.
      for (const output of [...derived.slice(0, 1), ...others])
        expectRefused(cwd, to(`./${output}`), /two outputs|format/);
    }
    for (const file of derived) {
      const fresh = workspace();
      if (first) cpSync(at('shard'), path.join(fresh, 'shard'), { recursive: true });
      mkdirSync(path.dirname(path.join(fresh, file)), { recursive: true });
      writeFileSync(path.join(fresh, file), THEIRS);
      expectRefused(fresh, to(name), /not as Misnomer wrote it/);
    }
    if (command.includes('@')) {
      mkdirSync(path.dirname(at(name)), { recursive: true });
      writeFileSync(at(name), THEIRS);
    }
    for (let run = 0; run < 2; run++) outputOf(to(name).split(' '), { cwd });
    if (command.includes('@')) expect(read(cwd, name)).not.toBe(THEIRS);
  });
});

test('rewrite keeps an unrelated file, and one of its own that has been edited since', () => {
  const cwd = workspace();
  writeFileSync(path.join(cwd, 'src', 'util.c'), THEIRS);
  expectRefused(cwd, 'rewrite src/net --transform rename --out src', /not as Misnomer wrote it/);
  expectRefused(cwd, 'rewrite src/net --transform rename --out src/net', /is an input/);
  outputOf('rewrite src/net --transform rename --out out'.split(' '), { cwd });
  outputOf('rewrite src/net --transform dead-code --out out'.split(' '), { cwd });
  writeFileSync(path.join(cwd, 'out', 'util.c'), THEIRS, { flag: 'a' });
  expectRefused(cwd, 'rewrite src/net --transform rename --out out', /not as Misnomer wrote it/);
});

test('rewrite can be run again with its output inside its input', () => {
  const cwd = workspace();
  const run = () => outputOf('rewrite src --transform rename --out src/net --json'.split(' '), { cwd });
  const first = run();
  expect(run()).toEqual(first);
});

test("an output can't be where another needs a folder, nor in a model that is in use", () => {
  const cwd = workspace();
  expectRefused(cwd, 'attack d.jsonl --out out --sarif out', /can't be a file/);
  expectRefused(cwd, 'attack d.jsonl --model m --out out --sarif m/config.json', /folder that is an input/);
  expectRefused(cwd, 'attack d.jsonl --out t.txt', /is no folder/);
  expectRefused(cwd, 'repair --model c-defect-trojan-rename --out m', /not empty/);
});

test('a second attack on one folder is refused, and the first has all its rows and no others', async () => {
  const cwd = folderWith({ 'd.jsonl': toJsonLines(devignRows(400)) });
  const args = ['attack', 'd.jsonl', '--out', 'out', '--progress=json', '--threads=1'];
  const first = spawn(process.execPath, [CLI, ...args], { cwd });
  await once(first.stderr, 'data');
  const children = (signal: NodeJS.Signals) => spawn('pkill', [`-${signal}`, '-P', String(first.pid)]);
  // Its model is held still, so that it is sure to be at work.
  await once(children('SIGSTOP'), 'close');
  const second = misnomer(args, { cwd });
  children('SIGCONT');
  expect(second).toMatchObject({ status: 2, stderr: expect.stringMatching(/Another run is writing/) });
  expect(await once(first, 'close')).toEqual([0, null]);
  expect(parseJsonLines(read(cwd, 'out/results.jsonl')).map(({ id }) => id)).toEqual([...Array(400).keys()]);
  expect([readJson(cwd, 'out/summary.json').examples, existsSync(path.join(cwd, 'out/.misnomer.lock'))]).toEqual([
    400,
    false,
  ]);
});

test('a run may write below its corpus or its model, again and again, and a replaced file keeps its mode', () => {
  const cwd = workspace();
  writeFileSync(path.join(cwd, 'private.sarif'), '', { mode: 0o600 });
  for (let run = 0; run < 2; run++)
    outputOf('attack d.jsonl --model m --corpus . --out m/attack --sarif private.sarif'.split(' '), { cwd });
  for (let run = 0; run < 2; run++)
    outputOf('attack d.jsonl --model m --out m/a --sarif m/a/s.sarif'.split(' '), { cwd });
  expect(statSync(path.join(cwd, 'private.sarif')).mode & 0o777).toBe(0o600);
});
