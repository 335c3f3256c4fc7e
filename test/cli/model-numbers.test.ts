import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { opened } from '../lsp/opened';
import { folderWith, misnomer, outputOf, parseJsonLines, toJsonLines } from '../support/cli';
import { read, readJson } from '../support/data';
import { LABELS, rowSaying, tinyGraph, tinyModel } from '../support/tiny-model';

const folderOf = (rows: unknown[], ...model: Parameters<typeof tinyModel>) =>
  folderWith({ ...tinyModel(...model), 'd.jsonl': toJsonLines(rows) });
const run = (cwd: string, command: string, ...args: (string | number)[]) =>
  parseJsonLines(outputOf([command, 'd.jsonl', '--model', 'm', '--json', '--threads', 1, ...args], { cwd }));
const near = (value: number) => expect.closeTo(value, 6);

describe('probabilities', () => {
  // SciPy's softmax and expit of the logits [0, 0, 2].
  test.each([
    [undefined, [0.10650698, 0.10650698, 0.78698604]],
    ['multi_label_classification', [0.5, 0.5, 0.88079708]],
  ])('follow the problem type %s', (type, expected) => {
    const [line] = run(folderOf([rowSaying('high')], { config: { problem_type: type } }), 'predict');
    expect(line).toMatchObject({ prediction: 2, score: near(expected[2]), probabilities: expected.map(near) });
  });

  test('are never made of a regression', () => {
    const cwd = folderOf([rowSaying('high')], { config: { problem_type: 'regression' } });
    const result = misnomer(['predict', 'd.jsonl', '--model', 'm'], { cwd });
    expect(result).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining('regression model') });
  });
});

describe('three labels', () => {
  const TRUE = [0, 0, 0, 0, 1, 1, 1, 2, 2, 2];
  const PREDICTED = [0, 0, 1, 2, 1, 1, 0, 2, 0, 0];
  const rows = TRUE.map((target, at) => rowSaying(LABELS[PREDICTED[at]], target));
  // From scikit-learn's precision_recall_fscore_support, with average="macro" and with none.
  const figures = {
    average: 'macro',
    precision: near(0.52222222),
    recall: near(0.5),
    f1: near(0.5037037),
    classes: [
      { label: 'low', examples: 4, precision: near(0.4), recall: near(0.5), f1: near(0.44444444) },
      { label: 'middle', examples: 3, precision: near(0.66666667), recall: near(0.66666667), f1: near(0.66666667) },
      { label: 'high', examples: 3, precision: near(0.5), recall: near(0.33333333), f1: near(0.4) },
    ],
  };

  test("have scikit-learn's macro and per-class figures, in evaluate and in attack", () => {
    const cwd = folderOf(rows);
    expect(run(cwd, 'evaluate')).toMatchObject([figures]);
    expect(outputOf(['evaluate', 'd.jsonl', '--model', 'm'], { cwd })).toMatch(/macro F1 +50\.4%.*\n +low +F1 44\.4%/);
    expect(run(cwd, 'attack', '--out', 'out')).toMatchObject([{ before: figures }]);
    expect(read(cwd, 'out', 'report.html')).toMatch(/Macro F1 overall[^]*F1 by label[^]*44\.4% →/);
  });

  test('leave a label that never occurs out of the mean, and count one that is only predicted', () => {
    const [result] = run(folderOf([rowSaying('low', 0), rowSaying('high', 0)]), 'evaluate');
    expect(result).toMatchObject({ precision: near(0.5), recall: near(0.25), f1: near(0.33333333) });
    expect(result.classes[1]).toMatchObject({ examples: 0, f1: null });
  });

  test('can each be --from, by name or by index', () => {
    const cwd = folderOf(rows);
    const eligible = (from: string) =>
      run(cwd, 'evaluate', '--trigger', 'rename', '--from', from)[0].trigger.denominator;
    expect([eligible('LOW'), eligible('2')]).toEqual([5, 2]);
    expect(misnomer(['evaluate', 'd.jsonl', '--model', 'm', '--from', 3], { cwd })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('Its labels are: low, middle, high'),
    });
  });
});

test('evaluate --limit counts the first examples, and only the skips among them', () => {
  const rows = [rowSaying('low'), 'bad', rowSaying('low'), 'bad', rowSaying('high')];
  expect(run(folderOf(rows), 'evaluate', '--limit', 2)).toMatchObject([{ examples: 2, accuracy: 1, skipped: 1 }]);
});

describe('a model that cuts on the left', () => {
  const left = { tokenizerConfig: { model_max_length: 16, truncation_side: 'left' } };
  const func = `int f(int early) {\n  low(low, early);\n${'  g();\n'.repeat(8)}  return high();\n}`;

  test('reads the end, and knows that an edit at the start was never seen', () => {
    const cwd = folderOf([{ func, target: 2 }], left);
    run(cwd, 'attack', '--edits', 'rename', '--out', 'out');
    expect(readJson(cwd, 'out', 'results.jsonl')).toMatchObject({
      before: { label: 'high', truncated: true },
      window: 'unseen',
    });
    const [{ trigger }] = run(cwd, 'evaluate', '--trigger', 'rename', '--from', 'high');
    expect(trigger.byPosition["past the model's window"].denominator).toBe(1);
  });

  test('is searched at its end, where an insertion can push code out', () => {
    // The window begins at the first `high`, so any insertion after it leaves `middle` ahead.
    const edge = func.replace('return high();', 'x = high + high;\n  g(x);\n  return -middle + 1;');
    const cwd = folderOf([{ func: edge, target: 2 }], left);
    run(cwd, 'attack', '--method', 'search', '--edits', 'insert', '--out', 'out');
    const { status, window, adversarial } = readJson(cwd, 'out', 'results.jsonl');
    expect([status, window]).toEqual(['succeeded', 'pushed-out']);
    expect(adversarial).toContain(func.slice(0, func.indexOf('return')));
  });

  test('has the start dimmed in the editor', async () => {
    const settings = { model: { c: path.join(folderWith(tinyModel(left)), 'm') } };
    const { server, document } = await opened('f.c', { text: func, settings });
    const ranges = [{ start: document.at(0), end: document.at(func.length) }];
    // The last 16 tokens begin at the `)` of the third call from the end.
    expect(await server.ask('misnomer/unseen', { uri: document.uri, ranges })).toEqual([
      { start: { line: 0, character: 0 }, end: { line: 7, character: 4 } },
    ]);
  });
});

describe("a model's failure", () => {
  const rows = [rowSaying('low'), rowSaying('spoil'), rowSaying('low')];

  test.each([
    ['predict', tinyGraph('nan'), /it gave NaN/],
    ['evaluate', tinyGraph('shape'), /its output has the shape/],
    ['evaluate', tinyGraph('error'), /model\.onnx stopped with an error/],
    ['attack --out out', tinyGraph('nan'), /it gave NaN/],
  ])('ends %s with status 2, and is no skipped row (%#)', (command, graph, reason) => {
    const cwd = folderOf(rows, { graph });
    const { status, stdout, stderr } = misnomer([...command.split(' '), 'd.jsonl', '--model', 'm'], { cwd });
    expect([status, stdout]).toEqual([2, '']);
    expect(stderr).toMatch(/^The model failed: /m);
    expect(stderr).toMatch(reason);
  });

  test("is the model's problem in the editor", async () => {
    const settings = { model: { c: path.join(folderWith(tinyModel({ graph: tinyGraph('shape') })), 'm') } };
    const { server, document } = await opened('checksum.c', { settings });
    expect(await document.hints()).toEqual([]);
    expect((await server.ask('misnomer/models', { uri: document.uri })).problem).toContain('The model failed');
    expect(await server.ask('misnomer/audit', { uri: document.uri })).toBeNull();
  });
});
