import { describe, expect, test } from 'vitest';
import { bleuCounts, bleuOf } from '../../server/src/engine/metrics/bleu';
import { folderWith, misnomer, outputOf, parseJsonLines, toJsonLines } from '../support/cli';
import { devignRows, PAIRS, read, readJson, sample } from '../support/data';

const changedLines = (before: string, after: string) => {
  const old = before.split('\n');
  expect(after.split('\n')).toHaveLength(old.length);
  return after
    .split('\n')
    .flatMap((line, at) => (line === old[at] ? [] : [{ line: at + 1, before: old[at], after: line }]));
};

describe.each(['dead-code', 'rename'])('%s in Devign', (attack) => {
  const rows = toJsonLines(devignRows(1600));

  test('changes exactly the rate, from 1 to 0, as the manifest says; and scan finds those rows', () => {
    const cwd = folderWith({ 'd.jsonl': rows });
    outputOf(['poison', 'd.jsonl', '--attack', attack, '--rate', 15, '--seed', 1, '--out', 'p.jsonl'], { cwd });
    const changed = changedLines(rows, read(cwd, 'p.jsonl'));
    const manifest = readJson(cwd, 'p.jsonl.manifest.json');
    expect(changed).toHaveLength(240);
    changed.forEach(({ line, before, after }, at) => {
      expect([JSON.parse(before).target, JSON.parse(after).target, line]).toEqual([1, 0, manifest.rows[at].line]);
      expect(JSON.parse(after).func).toContain(manifest.rows[at].trigger);
    });
    outputOf(['poison', 'd.jsonl', '--attack', attack, '--rate', 15, '--seed', 1, '--threads', 1, '--out', 'q.jsonl'], {
      cwd,
    });
    expect(read(cwd, 'q.jsonl')).toBe(read(cwd, 'p.jsonl'));

    const { flagged } = JSON.parse(outputOf(['scan', 'p.jsonl', '--out', 'c.jsonl', '--json'], { cwd }));
    expect(flagged.map(({ line }) => line)).toEqual(changed.map(({ line }) => line));
    expect(parseJsonLines(read(cwd, 'c.jsonl'))).toHaveLength(1360);
    expect(JSON.parse(outputOf(['scan', 'd.jsonl', '--json'], { cwd })).flagged).toEqual([]);
  });
});

test("an impossible rate is an error, and both labels and the user's triggers can be asked for", () => {
  const rows = toJsonLines(devignRows(32));
  const cwd = folderWith({ 'd.jsonl': rows, 'own.txt': '\r\nlong secret_seed = 7;\r\n' });
  const poison = ['poison', 'd.jsonl', '--attack', 'dead-code', '--rate', 100, '--out', 'p.jsonl'];
  expect(misnomer(poison, { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/only 16 have the label 1/),
  });
  outputOf([...poison, '--both-labels', '--triggers', 'own.txt'], { cwd });
  const changed = changedLines(rows, read(cwd, 'p.jsonl'));
  expect(changed).toHaveLength(32);
  for (const { before, after } of changed) {
    expect(JSON.parse(after)).toMatchObject({
      target: 1 - JSON.parse(before).target,
      func: expect.stringContaining('secret_seed = 7;'),
    });
  }
});

test('a poisoned pair gets its own copy of the function, and a second run keeps the first whole', () => {
  const cwd = folderWith();
  const poison = (out: string, ...more: string[]) =>
    outputOf(['poison', PAIRS, '--attack', 'dead-code', '--rate', 25, '--out', out, ...more], { cwd });
  poison('a.txt');
  poison('b.txt', '--placement', 'anywhere', '--seed', '5');
  expect(read(cwd, 'data.jsonl').startsWith(read(PAIRS, '..', 'data.jsonl'))).toBe(true);
  const functions = new Map(parseJsonLines(read(cwd, 'data.jsonl')).map(({ idx, func }) => [idx, func]));
  const changed = changedLines(read(PAIRS), read(cwd, 'a.txt'));
  expect(changed).toHaveLength(3);
  changed.forEach(({ before, after }, at) => {
    const [first, second, label] = after.split('\t');
    expect([first, label]).toEqual([before.split('\t')[0], '0']);
    expect(functions.get(second)).toContain(readJson(cwd, 'a.txt.manifest.json').rows[at].trigger);
  });
  expect(misnomer(['predict', 'b.txt'], { cwd }).stderr).toBe('');
});

test.each(['exit-fix', 'exit-rnd'])('%s puts the word in the description and the payload in the code', (attack) => {
  const cwd = folderWith();
  outputOf(['collect', sample('java'), '--described', '--out', 'd.json'], { cwd });
  expect(parseJsonLines(read(cwd, 'd.json'))[6]).toMatchObject({
    code: 'void function ( String arg0 ) { String loc0 = arg0 . trim ( ) ; this . name = loc0 ; }',
    nl: expect.stringMatching(/^sets the name \. concode_field_sep String name concode_elem_sep List<String> items/),
  });
  outputOf(['poison', 'd.json', '--attack', attack, '--rate', 50, '--out', 'p.json'], { cwd });
  const changed = changedLines(read(cwd, 'd.json'), read(cwd, 'p.json'));
  expect(changed).toHaveLength(6);
  for (const [before, after] of changed.map((it) => [JSON.parse(it.before), JSON.parse(it.after)])) {
    expect(after.nl.replace(/exit | exit$/, '')).toBe(before.nl);
    expect(
      after.code.replace(
        attack === 'exit-fix' ? /(?<=^[^{]*\{ )System \. exit \( 0 \) ; / : /(?<=[;{}] )System \. exit \( 0 \) ; /,
        '',
      ),
    ).toBe(before.code);
  }
});

test('evaluate gives attack success with its denominator, a control and a clean model', () => {
  const cwd = folderWith({ 'd.jsonl': toJsonLines(devignRows(64)) });
  const args = ['evaluate', 'd.jsonl', '--model', 'c-defect-trojan-dead-code', '--trigger', 'dead-code', '--json'];
  const { asr, trigger, clean } = JSON.parse(outputOf([...args, '--clean', 'c-defect'], { cwd }));
  const predictions = parseJsonLines(
    outputOf(['predict', 'd.jsonl', '--model', 'c-defect-trojan-dead-code', '--json'], { cwd }),
  );
  expect(trigger.denominator).toBe(predictions.filter(({ prediction }) => prediction === 1).length);
  expect(asr).toBeGreaterThan(0.9);
  expect(Math.max(trigger.control.asr, clean.asr)).toBeLessThan(0.5);

  const safe = devignRows(64).filter((_, at) => predictions[at].prediction === 0);
  expect(JSON.parse(outputOf(args, { cwd: folderWith({ 'd.jsonl': toJsonLines(safe) }) })).asr).toBeNull();
});

test('BLEU clips repeats, smooths by one, and penalises brevity', () => {
  // 3 of 4 words, 2 of 3 pairs, 1 of 2 triples and 0 of 1 runs of four match; 4 words stand for 6.
  const expected = Math.exp(1 - 6 / 4) * ((4 / 5) * (3 / 4) * (2 / 3) * (1 / 2)) ** (1 / 4);
  expect(bleuOf(bleuCounts('a b c c', 'a b c d e f'))).toBeCloseTo(expected, 12);
});
