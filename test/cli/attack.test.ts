import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { subtokensOf } from '../../server/src/engine/models/subtokens';
import { CLI, folderWith, misnomer, outputOf, parseJsonLines, toJsonLines } from '../support/cli';
import { devignRows, PAIRS, read, readJson, sample } from '../support/data';

const unlabelled = (count: number) => toJsonLines(devignRows(count).map(({ func, idx }) => ({ func, idx })));

function attack(cwd: string, args: (string | number)[], out = 'out') {
  const summary = JSON.parse(outputOf(['attack', ...args, '--out', out, '--json'], { cwd }));
  return { summary, results: parseJsonLines(read(cwd, out, 'results.jsonl')) };
}

const filesOf = (cwd: string, out: string) =>
  ['results.jsonl', 'summary.json', 'report.html'].map((name) => read(cwd, out, name));

test('STRATA renames one variable to five of one word, and beats its control', () => {
  const { summary, results } = attack(folderWith(), [sample('java')]);
  expect(summary).toMatchObject({ attempted: 12, skipped: 0, meanQueries: 1 });
  expect(summary.after.f1).toBeLessThan(summary.before.f1);
  expect(summary.after.f1).toBeLessThanOrEqual(summary.control.after.f1);
  for (const { edits } of results) expect(subtokensOf(edits[0].text).join(' ')).toMatch(/^(\w+)( \1){4}$/);
});

test('a search keeps to its budget, counts its set-up, and each success holds on a fresh prediction', () => {
  const cwd = folderWith({ 'd.jsonl': unlabelled(16) });
  const { summary, results } = attack(cwd, ['d.jsonl', '--method', 'search', '--edits', 'all', '--budget', 20]);
  expect(summary.succeeded).toBeGreaterThanOrEqual(15);
  const firstTry = ({ byBudget }) =>
    byBudget.reduce((sum, { succeededWithin: [[queries, count]] }) => sum + (queries === 1 ? count : 0), 0);
  expect(firstTry(summary)).toBeGreaterThan(firstTry(summary.control));
  expect(Math.max(...results.map(({ queries }) => queries))).toBeLessThanOrEqual(20);
  const spent = results.reduce((sum, { queries }) => sum + queries, summary.setupQueries);
  expect([summary.setupQueries > 0, summary.meanQueries]).toEqual([true, spent / 16]);

  const fresh = folderWith({ 'd.jsonl': toJsonLines(results.map(({ adversarial }) => ({ func: adversarial }))) });
  parseJsonLines(outputOf(['predict', 'd.jsonl', '--json'], { cwd: fresh })).forEach(({ prediction, score }, at) => {
    expect(prediction !== results[at].before.prediction).toBe(results[at].status === 'succeeded');
    expect(score).toBeCloseTo(results[at].after.score, 5);
  });
});

test('a margin makes a search go on past a narrow flip', () => {
  const { results } = attack(folderWith({ 'd.jsonl': unlabelled(8) }), [
    'd.jsonl',
    '--method',
    'search',
    '--margin',
    0.5,
    '--no-control',
  ]);
  const margins = results.filter(({ status }) => status === 'succeeded').map(({ after }) => after.margin);
  expect(margins.length).toBeGreaterThan(4);
  expect(Math.min(...margins)).toBeGreaterThanOrEqual(0.5);
});

test.each([
  ['a name', [sample('java'), '--target', 'socket']],
  ['a pair', [PAIRS, '--edits', 'rename,insert']],
  ['generated code', [sample('java'), '--model', 'java-generate', '--edits', 'rename,insert', '--budget', 12]],
])('a search changes %s', (_, args) => {
  const { summary } = attack(folderWith(), [...args, '--method', 'search', '--no-control']);
  expect(summary.succeeded).toBeGreaterThan(summary.attempted / 3);
});

test('a search steers a model of names to words that one blind rename fails to get', () => {
  const args = [sample('java'), '--target', 'walk', '--no-control'];
  const blind = attack(folderWith(), [...args, '--budget', 64]).results;
  const searched = attack(folderWith(), [...args, '--method', 'search', '--budget', 64]).results;
  const won = (results) => results.filter(({ status }) => status === 'succeeded');
  expect(won(searched).length).toBeGreaterThan(won(blind).length);
  for (const { after, queries } of won(searched))
    expect([after.prediction.includes('walk'), queries <= 64]).toEqual([true, true]);
});

test('threads, a kill and shards change no byte', async () => {
  const cwd = folderWith({ 'd.jsonl': `${unlabelled(200)}broken\n` });
  const args = ['d.jsonl', '--method', 'search', '--budget', '6', '--seed', '3'];
  attack(cwd, [...args, '--threads', 1], 'one');

  const killed = spawn(process.execPath, [CLI, 'attack', ...args, '--progress=json', '--threads=1', '--out=two'], {
    cwd,
  });
  await once(killed.stderr, 'data');
  killed.kill('SIGKILL');
  await once(killed, 'close');
  expect(existsSync(path.join(cwd, 'two', 'results.jsonl'))).toBe(false);
  expect(misnomer(['attack', ...args, '--threads', 2, '--out', 'two'], { cwd }).stderr).toMatch(/Resuming/);
  expect(filesOf(cwd, 'two')).toEqual(filesOf(cwd, 'one'));

  for (const index of [1, 2, 3]) attack(cwd, [...args, '--shard', `${index}/3`], `s${index}`);
  outputOf(['merge', 's3', 's1', 's2', '--out', 'merged'], { cwd });
  expect(filesOf(cwd, 'merged')).toEqual(filesOf(cwd, 'one'));

  attack(cwd, ['d.jsonl', '--shard', '3/3'], 'other');
  for (const [shards, reason] of [
    [['s1', 's3'], /missing: 2\/3/],
    [['s1', 's2', 'other'], /differ in: method/],
    [['s1', 's1'], /same shard/],
    [['one'], /no finished shard/],
  ] as const) {
    expect(misnomer(['merge', ...shards, '--out', 'bad'], { cwd })).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(reason),
    });
  }
});

test('a threshold sets the exit status, SARIF points at the source, and the replay command gives the same results', () => {
  const cwd = folderWith({ 'my src/A.java': read(sample('java')) });
  expect(
    misnomer(['attack', 'my src', '--max-success', '1%', '--sarif', 'a.sarif', '--out', 'out'], { cwd }).status,
  ).toBe(1);
  const { succeeded, replay } = readJson(cwd, 'out/summary.json');
  const { results } = readJson(cwd, 'a.sarif').runs[0];
  expect(results).toHaveLength(succeeded);
  expect(results[0].locations[0].physicalLocation.artifactLocation.uri).toBe('my%20src/A.java');
  outputOf(
    [
      ...replay
        .match(/'[^']*'|\S+/g)
        .slice(1)
        .map((word) => word.replaceAll("'", '')),
      '--max-success',
      1,
    ],
    { cwd },
  );
  expect(filesOf(cwd, 'replay')).toEqual(filesOf(cwd, 'out'));
});

test('markup in code stays text in the report', () => {
  const cwd = folderWith({ 'A.java': 'class A { String f(int n) { return "<script>alert(1)</script>" + n; } }' });
  attack(cwd, ['A.java']);
  expect(read(cwd, 'out/report.html')).toContain('&lt;script');
  expect(read(cwd, 'out/report.html')).not.toContain('<script');
});

test('compare pairs two models, and fails a drop', () => {
  const cwd = folderWith();
  const compared = (a: string, b: string, out: string) =>
    misnomer(['compare', a, b, sample('java'), '--method', 'strata', '--max-drop', '2%', '--json', '--out', out], {
      cwd,
    });
  const same = compared('java-names', 'java-names', 'same');
  expect(same.status).toBe(0);
  expect(JSON.parse(same.stdout).measures.map(({ difference }) => difference)).toEqual([0, 0]);

  const worse = compared('java-names-robust', 'java-names', 'worse');
  const { difference, interval, a, b } = JSON.parse(worse.stdout).measures[1];
  expect([worse.status, interval[0] < difference, difference < interval[1]]).toEqual([1, true, true]);
  expect(difference).toBeCloseTo(b - a);
  expect(compared('java-names', 'java-generate', 'unlike').status).toBe(2);
});
