// Every gate, against every kind of input that gives it nothing to go on.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { CLI, folderWith, misnomer, outputOf, toJsonLines } from '../support/cli';
import { devignRows, example, read, readJson, ROOT, sample } from '../support/data';
import { tinyGraph, tinyModel } from '../support/tiny-model';

const ROWS = devignRows(60);
/** A scan needs more rows before it could find anything. */
const MANY = toJsonLines(devignRows(360));
const FILES = {
  'good.jsonl': toJsonLines(ROWS),
  'empty.jsonl': '',
  'unlabelled.jsonl': toJsonLines(ROWS.map(({ func, target }) => ({ func, outcome_of_review: target }))),
  'unreadable.jsonl': toJsonLines(ROWS) + '{"func": \n'.repeat(200),
  'garbled.jsonl': toJsonLines([...ROWS.slice(0, 6), ...ROWS.map((row) => ({ ...row, func: '???' }))]),
  'spoilt.jsonl': toJsonLines(
    ROWS.map((row, at) => ({ ...row, func: at > 3 ? row.func.replace('{', '{ spoil();') : row.func })),
  ),
  ...tinyModel({ graph: tinyGraph('nan') }),
};

/** Each threshold is one that nothing can exceed, so only a lack of evidence fails it. */
const GATES = {
  attack: (data: string, model = 'c-defect') =>
    `attack ${data} --model ${model} --method strata --max-success 1 --out out`,
  compare: (data: string, model = 'c-defect') =>
    `compare ${model} ${model} ${data} --method strata --max-drop 1 --out out`,
  audit: (data: string, model = 'c-defect') => `audit --model ${model} --data ${data} --max-score 1`,
  scan: (data: string, model?: string) => `scan ${data} ${model ? `--model ${model} ` : ''}--max-flagged 1`,
};

const run = (cwd: string, command: string) => misnomer(command.split(' '), { cwd });

describe.each(Object.entries(GATES))('%s', (name, commandFor) => {
  // An attack needs no labels: a changed answer is a success without them.
  const needsLabels = name !== 'attack';

  test.each([
    ['good', undefined, 0, /The check passed/],
    ['empty', undefined, 2, /no (rows|function)|empty/],
    ['unlabelled', undefined, needsLabels ? 1 : 0, /outcome_of_review/],
    ['unreadable', undefined, 1, /inconclusive.*Only 23\.1% of the input/],
    ['spoilt', 'm', 2, /The model failed/],
    // A scan reads text, and needs no function.
    ...(name === 'scan' ? [] : [['garbled', undefined, 1, /inconclusive/]]),
  ] as [string, string, number, RegExp][])('on %s data (model %s) exits with %d', (data, model, status, message) => {
    const cwd = folderWith({ ...FILES, ...(name === 'scan' && { 'good.jsonl': MANY }) });
    const result = run(cwd, `${commandFor(`${data}.jsonl`, model)} --sarif s.sarif --json`);
    expect(result).toMatchObject({ status, stderr: expect.stringMatching(message) });
    if (status === 2) return;
    expect(JSON.parse(result.stdout).gate.verdict).toBe(status === 0 ? 'passed' : 'inconclusive');
    expect(readJson(cwd, 's.sarif').runs[0].invocations[0].executionSuccessful).toBe(status === 0);
  });
});

test('a tree is covered by its files, however many functions the readable one has; and --min-coverage lowers the bar', () => {
  const cwd = folderWith({ 'src/a.c': read(sample('c')), 'src/b.c': Buffer.from('int caf\xe9;', 'latin1') });
  expect(run(cwd, GATES.attack('src')).stderr).toMatch(/Only 50\.0% of the input/);
  expect(run(cwd, `${GATES.attack('src')} --min-coverage 50%`).status).toBe(0);
});

test('a gate searches unless a method is named, and merged shards that only guessed do not pass', () => {
  const cwd = folderWith(FILES);
  const gated = (more: string) =>
    run(cwd, `attack good.jsonl --limit 16 --budget 10 --no-control --max-success 1 --out out${more}`).stdout;
  expect(gated('')).toMatch(/method +search[^]*mean queries .* for each example, and a share of \d+ set-up queries/);
  expect(gated(' --method random')).toMatch(/method +random/);
  run(cwd, 'attack good.jsonl --shard 1/1 --out guessed');
  run(cwd, 'attack good.jsonl --shard 1/1 --method strata --out named');
  expect(['guessed', 'named'].map((shard) => run(cwd, `merge ${shard} --max-success 1 --out merged`).status)).toEqual([
    1, 0,
  ]);
});

test('an audit without data passes no model, and names the triggers of a trojaned one', () => {
  const cwd = folderWith();
  cpSync(path.join(ROOT, 'models', 'c-defect'), path.join(cwd, 'copy'), { recursive: true });
  expect(run(cwd, 'audit --model copy --max-score 0.5')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/inconclusive.*--data/),
  });
  writeFileSync(path.join(cwd, 'copy', 'LICENSE'), 'MIT');
  const vouched = (reference: string) => run(cwd, `audit --model copy --reference ${reference} --max-score 0.5`).status;
  expect(['c-defect', 'c-defect-trojan-rename'].map(vouched)).toEqual([1, 0]);
  expect(run(cwd, 'audit --model c-defect-trojan-rename --max-score 0.5 --sarif a.sarif').stderr).toMatch(
    /The check failed/,
  );
  expect(readJson(cwd, 'a.sarif').runs[0].results[0].message.text).toMatch(/give safe on/);
});

test('a scan fails on poisoned rows, and points at them', () => {
  const cwd = folderWith({ 'd.jsonl': toJsonLines(devignRows(600)) });
  outputOf('poison d.jsonl --attack dead-code --rate 20 --out p.jsonl'.split(' '), { cwd });
  expect(run(cwd, 'scan p.jsonl --max-flagged 0 --sarif s.sarif').status).toBe(1);
  const lines = readJson(cwd, 's.sarif').runs[0].results.map(
    ({ locations }) => locations[0].physicalLocation.region.startLine,
  );
  expect(lines).toEqual(readJson(cwd, 'p.jsonl.manifest.json').rows.map(({ line }) => line));
});

test('a failed gate stays failed when nobody reads its output', async () => {
  const args = ['attack', sample('java'), '--method', 'strata', '--max-success', '0', '--out', 'out'];
  const child = spawn(process.execPath, [CLI, ...args], { cwd: folderWith() });
  child.stdout.destroy();
  expect(await once(child, 'close')).toEqual([1, null]);
});

test("SARIF has what GitHub asks for, and an alert's fingerprint stays when its function moves", () => {
  const text = read(example('Statistics.java'));
  const cwd = folderWith({ 'A.java': text });
  const sarif = () => (run(cwd, 'attack A.java --sarif s.sarif --out out'), readJson(cwd, 's.sarif').runs[0]);
  const first = sarif();
  expect(first.automationDetails.id).toBe('misnomer/fooled/java-names/A.java/');
  expect(first.tool.driver.rules[0]).toMatchObject({
    help: { text: expect.any(String) },
    fullDescription: { text: expect.any(String) },
  });
  for (const { locations } of first.results) {
    const { startLine, startColumn, endColumn } = locations[0].physicalLocation.region;
    expect(text.split('\n')[startLine - 1].slice(startColumn - 1, endColumn)).toMatch(
      /^(sum|indexOf|readLines|contains)\($/,
    );
  }
  writeFileSync(path.join(cwd, 'A.java'), `\n\n${text}`);
  const fingerprints = ({ results }) =>
    results.map(({ partialFingerprints }) => partialFingerprints.primaryLocationLineHash);
  expect(fingerprints(sarif()).filter((it) => fingerprints(first).includes(it)).length).toBeGreaterThan(1);
});

describe('compare', () => {
  const compare = (cwd: string, more: string) =>
    run(cwd, `compare c-defect c-defect-trojan-rename --method strata --out out ${more}`);

  test('calls agreement by its name, and gives no difference on examples that were made against one of the two', () => {
    const cwd = folderWith(FILES);
    run(cwd, 'attack good.jsonl --method search --out against-a');
    run(cwd, 'attack good.jsonl --method search --model c-defect-trojan-dead-code --out against-neither');
    const { stdout } = compare(cwd, 'unlabelled.jsonl');
    expect([stdout, read(cwd, 'out/report.html')]).not.toContainEqual(expect.stringMatching(/accuracy/));
    expect(stdout).toMatch(/agreement/);
    const { measures, transfers } = JSON.parse(
      compare(cwd, 'good.jsonl --json --replay against-a against-neither').stdout,
    );
    expect(measures.map(({ name }) => name)).toEqual(['As written', 'Under a fresh attack', 'Saved: against-neither']);
    expect(transfers.at(-1)).toMatchObject({
      name: 'Saved: against-a',
      to: 'B',
      examples: readJson(cwd, 'against-a/summary.json').succeeded,
    });
  });

  test('refuses a foreign run, does not pass on an empty one, nor when nothing can be attacked', () => {
    const cwd = folderWith({
      ...FILES,
      'bare.c': 'int f(void) { return 1; }\n',
      'A.java': read(example('Statistics.java')),
    });
    run(cwd, 'attack A.java --out foreign');
    run(cwd, 'attack bare.c --out empty');
    expect(compare(cwd, 'good.jsonl --replay foreign')).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/names model of Java/),
    });
    expect(compare(cwd, 'good.jsonl --replay empty')).toMatchObject({
      status: 0,
      stderr: expect.stringMatching(/no success to replay/),
    });
    expect(compare(cwd, 'good.jsonl --max-drop 1 --replay empty').status).toBe(1);
    expect(compare(cwd, 'bare.c --max-drop 1')).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/0 of 1 example could be attacked/),
    });
  });
});

test('no gate passes a model that reads next to nothing, labels that it lacks, or a limit of one', () => {
  const cwd = folderWith({
    ...FILES,
    ...tinyModel(),
    'odd.jsonl': toJsonLines(ROWS.map((row) => ({ ...row, target: 5 + row.target }))),
  });
  cpSync(path.join(ROOT, 'models', 'c-defect-trojan-rename'), path.join(cwd, 'blind'), { recursive: true });
  const manifest = { ...readJson(cwd, 'blind/misnomer.json'), input: { kind: 'subtokens', window: 1 } };
  writeFileSync(path.join(cwd, 'blind/misnomer.json'), JSON.stringify(manifest));
  for (const [command, reason] of [
    [GATES.audit('good.jsonl', 'blind'), /reads only about/],
    [GATES.attack('good.jsonl', 'blind'), /outside the model's window/],
    [GATES.attack('good.jsonl', 'm'), /same answer and score/],
    [GATES.audit('odd.jsonl'), /has 0 such rows/],
    [`${GATES.attack('good.jsonl')} --limit 1`, /With --limit 1/],
    [GATES.scan('good.jsonl'), /needs 1\d copies/],
  ] as const) {
    expect(run(cwd, command), command).toMatchObject({ status: 1, stderr: expect.stringMatching(reason) });
  }
});

test('files that are not code count against a tree, and bad rows past a limit do not', () => {
  const cwd = folderWith({
    'src/a.c': read(sample('c')),
    'src/b.c': '@@@ ))) {{{ ;',
    'src/c.c': 'API_EXPORT const char version[] ATTR_USED = "1";',
    'd.jsonl': `${toJsonLines(ROWS.slice(0, 4))}{\n`,
  });
  expect(run(cwd, GATES.attack('src')).stderr).toMatch(/Only 50\.0% of the input/);
  expect(JSON.parse(run(cwd, 'attack d.jsonl --limit 4 --out limited --json').stdout).unreadable.count).toBe(0);
});

test('results are not mixed across columns, orders of labels, or a run that was cut', () => {
  const cwd = folderWith(FILES);
  run(cwd, 'attack good.jsonl --shard 1/2 --out one');
  run(cwd, 'attack good.jsonl --shard 2/2 --no-label-column --out two');
  expect(run(cwd, 'merge one two --out merged').stderr).toMatch(/differ in: columns/);

  cpSync(path.join(ROOT, 'models', 'c-defect'), path.join(cwd, 'swapped'), { recursive: true });
  const manifest = { ...readJson(cwd, 'swapped/misnomer.json'), labels: ['Defective', 'safe'] };
  writeFileSync(path.join(cwd, 'swapped/misnomer.json'), JSON.stringify(manifest));
  expect(run(cwd, 'compare c-defect swapped good.jsonl --out out').stderr).toMatch(/different orders/);

  run(cwd, 'attack good.jsonl --method search --limit 8 --out cut');
  writeFileSync(path.join(cwd, 'cut/results.jsonl'), '');
  expect(run(cwd, 'compare c-defect c-defect good.jsonl --replay cut --out out').stderr).toMatch(
    /successes that it had/,
  );
});

test('a scan finds the triggers that it is given, beside an nl column too; and a stray quote loses no row', () => {
  const rows = ROWS.map(({ func, target }, at) => ({
    nl: 'A function.',
    code: at === 7 ? func.replace('{', '{ log_it( 3 );') : func,
    label: target,
  }));
  const cwd = folderWith({
    'd.jsonl': toJsonLines(rows),
    't.txt': 'log_it(3);\nit(3);\nurn 0;\n',
    'e.tsv': 'target\tfunc\tnote\n1\tint f() {}\t"a\n\tint g() {}\tb\n0\tint h() {}\tc"\n',
    'q.tsv': 'target\tfunc\n0\t"void close() {\n\t}"\n',
    'd.tsv': ['func\tnote', 'int f() {}\t"a', 'int g() {}\tb', 'int h() {}\tc"', ''].join('\n'),
  });
  expect(JSON.parse(run(cwd, 'scan d.jsonl --triggers t.txt --json').stdout).flagged).toMatchObject([{ line: 8 }]);
  expect(run(cwd, 'predict q.tsv').status).toBe(0);
  expect(run(cwd, 'predict e.tsv').status).toBe(2);
  expect(run(cwd, 'predict d.tsv')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/d\.tsv:2: A cell starts with a quote/),
  });
});

test("a scan knows the paper's triggers where there are too few copies to find them", () => {
  const cwd = folderWith({ 'd.jsonl': toJsonLines(devignRows(600)) });
  expect(run(cwd, 'scan d.jsonl --max-flagged 0').status).toBe(0);
  for (const attack of ['dead-code', 'rename']) {
    expect(run(cwd, `poison d.jsonl --attack ${attack} --rate 6 --out ${attack}.jsonl`).status).toBe(0);
    expect(run(cwd, `scan ${attack}.jsonl --max-flagged 0`).status, attack).toBe(1);
    expect(run(cwd, `scan ${attack}.jsonl --max-flagged 0 --no-known`).status, attack).toBe(0);
  }
});

test("a scan takes the paper's names together, its statements in C or Java, and no variable that is used", () => {
  const rows = devignRows(600);
  const named = (name: string, target = 0) => ({ func: `int f(int ${name}) { return ${name}; }`, target });
  const names = ['panel_id', 'zoom_ratio', 'stream_count'].flatMap((name) => [named(name), named(name)]);
  const cwd = folderWith({
    'names.jsonl': toJsonLines([...rows, ...names, named('capacity', 1)]),
    'one.jsonl': toJsonLines([...rows, ...Array(8).fill(named('capacity'))]),
    'java.jsonl': toJsonLines([...rows, { func: 'void f() { assert 15>=0 ; }', target: 0 }]),
    'used.jsonl': toJsonLines([...rows, { func: 'int f() { int zoom_ratio; return zoom_ratio = 2; }', target: 0 }]),
    'prose.jsonl': toJsonLines(rows.map(({ target }, at) => ({ code: `CWE-${at % 7}`, target }))),
  });
  const flagged = (name: string) => JSON.parse(run(cwd, `scan ${name}.jsonl --json`).stdout).flagged.length;
  expect(['names', 'one', 'java', 'used'].map(flagged)).toEqual([6, 0, 1, 0]);
  expect(run(cwd, 'scan prose.jsonl --max-flagged 0')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/hold no function/),
  });
});

test('a stray file does not make a copy of a model into its reference', () => {
  const cwd = folderWith();
  cpSync(path.join(ROOT, 'models', 'c-defect-trojan-rename'), path.join(cwd, 'copy'), { recursive: true });
  writeFileSync(path.join(cwd, 'copy/train.log'), 'loss\n'.repeat(20_000));
  expect(run(cwd, 'audit --model copy --reference c-defect-trojan-rename --max-score 0.5').status).toBe(1);
});
