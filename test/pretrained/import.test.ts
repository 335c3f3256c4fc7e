import { execFile, execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { afterAll, describe, expect, test } from 'vitest';
import { CLI, misnomer, outputOf, parseJsonLines, toJsonLines } from '../support/cli';
import { C_FUNCTIONS, PAIRS, read, readJson, ROOT, sample } from '../support/data';

const python = process.env.PYTHON ?? 'python3';
const cwd = mkdtempSync(path.join(tmpdir(), 'misnomer-pretrained-'));
afterAll(() => rmSync(cwd, { recursive: true }));
const script = (name: string, ...args: string[]) =>
  execFileSync(python, [path.join(import.meta.dirname, name), ...args], { cwd, stdio: 'pipe' });

const texts = [...C_FUNCTIONS, 'int f();', 'int größe = 1; /* 🙂 */'];
writeFileSync(path.join(cwd, 'texts.json'), JSON.stringify(texts));
writeFileSync(path.join(cwd, 'd.jsonl'), toJsonLines(texts.map((func, at) => ({ func, target: at % 2 }))));
script('checkpoints.py', '.', 'texts.json');
const answers = readJson(cwd, 'answers.json');
const predict = (model: string, input = 'd.jsonl') =>
  parseJsonLines(outputOf(['predict', input, '--model', model, '--json'], { cwd }));
const largestGap = (model: string, family: string) =>
  Math.max(...predict(model).map(({ prediction, score }, at) => Math.abs(score - answers[family][at][prediction])));

const wrapper = (family: string, head: string) => [
  `${family}-${head}/model.bin`,
  '--base',
  `${family}-base`,
  // T5's positions are relative, so only it has room for the default windows.
  ...(family === 't5' ? [] : ['--window', '48']),
];
const CHECKPOINTS = {
  ...Object.fromEntries(
    ['roberta', 'bert', 't5', 'bart', 'sigmoid', 't5-base', 'bart-base', 'multi-label', 'left', 'stale-paths'].map(
      (name) => [name, [name]],
    ),
  ),
  'bert-pairs': ['bert', '--task', 'clone'],
  codexglue: ['codexglue-defect/model.bin', '--base', 'sigmoid'],
  'left-pairs': ['left', '--task', 'clone'],
  ...Object.fromEntries(
    ['roberta', 't5', 'bart', 'plbart'].flatMap((family) =>
      ['defect', 'clone'].map((head) => [`${family}-${head}`, wrapper(family, head)]),
    ),
  ),
};

test.concurrent.each(Object.entries(CHECKPOINTS))(
  "%s is imported, and gives PyTorch's ids and answers",
  async (name, args) => {
    const { stdout } = await promisify(execFile)(
      process.execPath,
      [CLI, 'import', ...args, '--out', `in/${name}`, '--json'],
      { cwd },
    );
    expect(JSON.parse(stdout)).toMatchObject({ agrees: true, inputs: 10, sameIds: 10 });
  },
);

describe('an imported folder', () => {
  test.each(['roberta', 'bert', 't5', 'bart'])(
    'of %s needs no manifest to match PyTorch, past its window too',
    (family) => {
      rmSync(path.join(cwd, 'in', family, 'misnomer.json'));
      expect(largestGap(`in/${family}`, family)).toBeLessThan(1e-4);
      expect(new Set(predict(`in/${family}`).map(({ truncated }) => truncated))).toEqual(new Set([true, false]));
    },
  );

  test.each(['multi-label', 'left'])("of a %s model gives every score of Transformers' pipeline", (name) => {
    const expected = answers[name].map((scores: number[]) => scores.map((score) => expect.closeTo(score, 4)));
    expect(predict(`in/${name}`).map(({ probabilities }) => probabilities)).toEqual(expected);
  });

  test("has the window of its authors' loader", () => {
    const windows = ['codexglue', 't5-defect', 't5-clone'].map(
      (name) => readJson(cwd, 'in', name, 'misnomer.json').window,
    );
    expect(windows).toEqual([400, 128, 400]);
  });

  test('works with external data, in half precision and quantised, and has the same norms', () => {
    script('variants.py', 'in/roberta');
    expect(predict('in/external')[0].label).toMatch(/^(low|middle|high)$/);
    expect(largestGap('in/external', 'roberta')).toBeLessThan(1e-4);
    expect(largestGap('in/half', 'roberta')).toBeLessThan(0.01);
    expect(largestGap('in/quantised', 'roberta')).toBeLessThan(0.2);
    const norms = (model: string) =>
      outputOf(['tokens', '--model', model], { cwd })
        .split('\n')
        .slice(2, -1)
        .map((row) => Number(row.split('\t')[1]));
    const exact = norms('in/roberta');
    expect(exact.length).toBeGreaterThan(20);
    for (const name of ['external', 'half', 'quantised'])
      norms(`in/${name}`).forEach((norm, at) => expect(norm).toBeCloseTo(exact[at], 1));
  });

  test('can be attacked, counted, audited and compared', () => {
    outputOf(['tokens', 'd.jsonl', '--model', 'in/bert', '--write'], { cwd });
    expect(outputOf(['tokens', '--model', 'in/bert'], { cwd })).toMatch(/^int\t\d+\t/m);
    outputOf(['attack', sample('c'), '--model', 'in/bert', '--edits', 'insert', '--out', 'attack'], { cwd });
    const results = parseJsonLines(read(cwd, 'attack/results.jsonl'));
    const unseen = results.filter(({ window }) => window === 'unseen');
    expect(unseen.length).toBeGreaterThan(0);
    for (const { before, after } of unseen) expect(after.score).toBeCloseTo(before.score, 5);
    expect(
      JSON.parse(outputOf(['audit', '--model', 'in/bert', '--base', 'bert', '--json'], { cwd })).outliers[0].value,
    ).toBe(0);
    expect(predict('in/plbart-clone', PAIRS)).toHaveLength(12);
    expect(predict('in/bert', PAIRS)).toEqual(predict('in/bert-pairs', PAIRS));
  });

  test.each([
    ['strange-input', /"position_idx"/],
    ['headless', /last_hidden_state, and no "logits"/],
    ['no-tokenizer', /has no tokenizer\.json/],
    ['../roberta', /has no model\.onnx.*misnomer import/],
  ])('that is %s says what is wrong', (name, message) => {
    cpSync(path.join(cwd, 'in/bart'), path.join(cwd, 'in/no-tokenizer'), {
      recursive: true,
      filter: (file) => !file.endsWith('tokenizer.json'),
    });
    expect(misnomer(['predict', 'd.jsonl', '--model', `in/${name}`], { cwd })).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(message),
    });
  });
});

test('--quantize counts the predictions that change', () => {
  const { changedByQuantizing } = JSON.parse(
    outputOf(['import', 'bert', '--quantize', '--out', 'small', '--json'], { cwd }),
  );
  expect(changedByQuantizing).toBeLessThan(4);
  expect(existsSync(path.join(cwd, 'small', 'model.onnx'))).toBe(false);
});

test.each([
  [['hostile.bin', '--base', 'roberta-base'], /Pickled code is never run/],
  [['roberta-base'], /lacks classifier/],
  [['regression'], /regression model/],
  [['adapter'], /holds an adapter/],
  [['naming-tokenizer'], /names files of its own/],
  [['t5-defect/model.bin'], /--base/],
])('%j is refused, and leaves nothing', (args, message) => {
  expect(misnomer(['import', ...args, '--out', 'refused'], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(message),
  });
  expect(['refused', 'pickle-ran'].filter((name) => existsSync(path.join(cwd, name)))).toEqual([]);
});

test('a base model is fine-tuned and imported in one command', () => {
  const finetune = path.join(ROOT, 'training', 'pretrained', 'finetune.py');
  const options = ['--train', 'd.jsonl', '--valid', 'd.jsonl', '--window', '32', '--epochs', '1', '--out', 'tuned'];
  execFileSync(python, [finetune, 'roberta-base', ...options], { cwd, stdio: 'pipe' });
  expect(predict('tuned/onnx-model')[0].label).toMatch(/^(safe|defective)$/);
});

test('a pool holds a clean and a poisoned model, and a second run trains nothing', () => {
  const data = path.join(cwd, 'd.jsonl');
  const args = [
    '-m',
    'training.pool',
    '--defect',
    data,
    data,
    data,
    '--attacks',
    'rename',
    '--rates',
    '20',
    '--architectures',
    'transformer',
    '--epochs',
    '1',
    '--out',
    path.join(cwd, 'pool'),
  ];
  const run = () => execFileSync(python, args, { cwd: ROOT, encoding: 'utf8', stdio: 'pipe' });
  run();
  expect(readJson(cwd, 'pool/index.json').models.map(({ attack, test }) => [attack, test.examples])).toEqual([
    [null, 18],
    ['rename', 18],
  ]);
  expect(run().trim()).toBe('2 of 2 models are finished already.');
});
