/**
 * Writes the tables and figures of docs/strata.md.
 *
 *     npm run paper:strata -- JAVA_TEST PYTHON_TEST SURROGATE_A SURROGATE_B [SAMPLE]
 */
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { availableParallelism } from 'node:os';
import { scaleLinear, scaleLog } from 'd3-scale';
import { h } from 'preact';
import { drawSample, measure } from '../../server/src/cli/measure';
import { tokensOfModel } from '../../server/src/cli/name-options';
import { Chart, decades, polyline, svgFile, X_RANGE, Y_RANGE } from '../../server/src/cli/report/chart';
import { tokenPlots } from '../../server/src/cli/report/token-plots';
import { openInput } from '../../server/src/datasets/input';
import { EDIT_KINDS } from '../../server/src/engine/attacks/candidates';
import { predictable } from '../../server/src/engine/attacks/goals';
import { sweepSteps, SWEPT_SIZES } from '../../server/src/engine/attacks/sweep';
import { vocabularyOf, vocabularySize } from '../../server/src/engine/attacks/vocabulary';
import { Random } from '../../server/src/engine/random';
import { findModel } from '../../server/src/host/models';
import { ROOT } from '../support/data';
import { fill, percent, table } from './page';

const [javaTest, pythonTest, surrogateA, surrogateB, size = '1000'] = process.argv.slice(2);
const threads = availableParallelism();
const VOCABULARIES = ['all', 'norm', 'frequency'] as const;
const STRATEGIES = ['single', '5-diff', '5-same'] as const;
const f1 = ({ onAttempted }, when = 'after') => onAttempted[when].f1.toFixed(3).slice(1);

async function wordsOf(name: string, kind: (typeof VOCABULARIES)[number]) {
  const model = findModel(name);
  return vocabularyOf(await tokensOfModel(model), kind, vocabularySize(kind, model.manifest));
}
async function targetsAmong(name: string, words: string[]) {
  const model = findModel(name);
  return predictable(words, model.manifest, (await tokensOfModel(model)).tokens);
}
const recipe = (words: string[], more = {}, strategy = '5-same') => ({
  edits: ['rename'],
  naming: { strategy, words },
  seed: 0,
  ...more,
});
const sample = async (file: string, language, withVariable: boolean) =>
  (await drawSample(await openInput(file), language, { sample: Number(size), seed: 0, threads, withVariable }, 'names'))
    .lots;

/** Runs named recipes on one model, and gives their figures under the same names. */
async function run(name: string, lots, recipes: Record<string, object>) {
  const figures = await measure(findModel(name), lots, Object.values(recipes) as never, threads);
  return Object.fromEntries(Object.keys(recipes).map((key, at) => [key, figures[at]]));
}

async function grid(name: string) {
  const recipes = {};
  for (const kind of VOCABULARIES) {
    const words = await wordsOf(name, kind);
    for (const strategy of STRATEGIES) recipes[`${kind} ${strategy}`] = recipe(words, {}, strategy);
    const targets = await targetsAmong(name, words);
    if (targets.length > 0) recipes[`target ${kind}`] = recipe(words, { target: { words: targets } });
  }
  return recipes;
}

function sweepFigure(steps, figures) {
  const [x, y] = [scaleLog([50, 10_000], X_RANGE), scaleLinear([0, 0.4], Y_RANGE)];
  const series = [
    ['norm', 'attack'],
    ['frequency', 'control'],
  ] as const;
  const lines = series.map(([kind, colour]) => {
    const points = steps.flatMap(({ vocabulary, size }, at) =>
      vocabulary === kind ? [[x(size), y(figures[at].onAttempted.after.f1)]] : [],
    );
    return h('polyline', { class: `line ${colour}`, points: polyline(points) });
  });
  const legend = series.map(([kind, colour]) => ({ colour, text: `top n by ${kind}`, line: true }));
  const axes = {
    x: { scale: x, title: 'n', ticks: decades(x) },
    y: { scale: y, title: 'F1 under 5-same renames', ticks: y.ticks(4) },
  };
  return h(Chart, { title: 'F1 by the size of the vocabulary: java-names', legend, ...axes, children: lines });
}

async function main() {
  const lots = { java: await sample(javaTest, 'java', true), python: await sample(pythonTest, 'python', true) };
  const results = {};
  for (const name of ['java-names', 'python-names', 'java-names-bilstm', 'java-names-robust']) {
    results[name] = await run(name, lots[findModel(name).manifest.language!], await grid(name));
  }
  const cells = VOCABULARIES.flatMap((kind) => STRATEGIES.map((strategy) => `${kind} ${strategy}`));
  const ours = (name: string) => [
    `\`${name}\``,
    f1(results[name]['all single'], 'before'),
    ...cells.map((cell) => f1(results[name][cell])),
  ];
  const targeted = (name: string) => [
    `\`${name}\``,
    ...VOCABULARIES.map((kind) => percent(results[name][`target ${kind}`]?.successRate)),
  ];

  const [byNorm, byFrequency, all] = [
    await wordsOf('java-names', 'norm'),
    await wordsOf('java-names', 'frequency'),
    await wordsOf('java-names', 'all'),
  ];
  const single = Object.fromEntries(EDIT_KINDS.map((kind) => [kind, recipe(all, { edits: [kind] }, 'single')]));
  const others = await run('java-names', await sample(javaTest, 'java', false), {
    ...single,
    worst: recipe(all, { edits: EDIT_KINDS }, 'single'),
    ...{ all: recipe(all), norm: recipe(byNorm), frequency: recipe(byFrequency) },
  });
  const kept = (title: string, key: string, paper: string) => [
    title,
    others[key].after.f1.toFixed(3).slice(1),
    percent(others[key].after.f1 / others[key].before.f1),
    paper,
  ];
  const changed = (title: string, key: string, paper: string) => [
    title,
    others[key].attempted,
    percent(others[key].changeRate),
    paper,
  ];

  const trio = { 'java-names': '`java-names`', [surrogateA]: 'surrogate A', [surrogateB]: 'surrogate B' };
  const lent = {};
  for (const name of Object.keys(trio))
    for (const kind of ['norm', 'frequency'] as const) lent[`${name} ${kind}`] = recipe(await wordsOf(name, kind));
  const transfer = [];
  for (const name of Object.keys(trio)) transfer.push(await run(name, lots.java, lent));
  const transferTable = (kind: string) =>
    table(
      ['Attacked', 'Baseline', ...Object.values(trio).map((title) => `Words of ${title}`)],
      Object.values(trio).map((title, at) => [
        title,
        f1(transfer[at][`java-names ${kind}`], 'before'),
        ...Object.keys(trio).map((name) => f1(transfer[at][`${name} ${kind}`])),
      ]),
    );

  const picks = [...new Random(0).shuffled(await targetsAmong('java-names', byNorm))].slice(0, 16);
  const aimed = await run(
    'java-names',
    lots.java.slice(0, 500),
    Object.fromEntries(picks.map((word) => [word, recipe(byNorm, { target: { answer: [word] } })])),
  );
  const hits = picks.map((word) => [word, aimed[word].successRate] as const).sort((a, b) => b[1] - a[1]);
  const robust = (name: string) => {
    const { before, after } = results[name]['norm 5-same'].onAttempted;
    return [
      `\`${name}\``,
      f1({ onAttempted: { before } }, 'before'),
      '',
      f1({ onAttempted: { after } }),
      percent(after.f1 / before.f1),
    ];
  };

  fill('strata.md', {
    'table 1': table(
      ['Model', 'Baseline', ...cells],
      [
        ours('java-names'),
        'Paper, java-small|.369|.381|.350|.310|.362|.263|.214|.372|.284|.231'.split('|'),
        ours('python-names'),
        'Paper, python150k|.313|.274|.250|.209|.249|.198|.153|.256|.211|.172'.split('|'),
        ours('java-names-bilstm'),
        ours('java-names-robust'),
      ],
    ),
    'table 2': table(
      ['Model', 'All', 'By norm', 'By frequency'],
      [
        targeted('java-names'),
        ['Paper, java-small', 2.1, 58.7, 52.8],
        ...['python-names', 'java-names-bilstm', 'java-names-robust'].map(targeted),
      ],
    ),
    'table 3': table(
      ['Edit', 'F1', '% of baseline', 'Paper, %'],
      [
        ['None', others.all.before.f1.toFixed(3).slice(1), '100.0', '100'],
        kept('Rename to one word', 'rename', '93.9 (gradient)'),
        kept('Try-catch', 'try-catch', '81.2 (gradient)'),
        kept('Dead print', 'dead-print', '75.3 (gradient)'),
        kept('Worst of all edits', 'worst', '59.4 (gradient)'),
        kept('STRATA by norm', 'norm', '74.4'),
        kept('STRATA by frequency', 'frequency', '77.2'),
      ],
    ),
    'table 5': table(
      ['Edit', 'Methods', '% changed', 'Paper (java-large)'],
      [
        changed('Rename to one word', 'rename', '47.0'),
        changed('Boolean exchange', 'boolean-exchange', '51.4'),
        changed('Loop exchange', 'loop-exchange', '42.5'),
        changed('Permute statements', 'permute-statements', '43.5'),
        changed('5-same, any word', 'all', '77.3'),
        changed('5-same by norm', 'norm', '86.3'),
        changed('5-same by frequency', 'frequency', '84.5'),
      ],
    ),
    'table 6': transferTable('norm'),
    'table 7': transferTable('frequency'),
    'table 8': table(
      Array(4).fill(['Target', '%']).flat(),
      [0, 1, 2, 3].map((row) =>
        [0, 4, 8, 12].flatMap((column) => [hits[row + column][0], percent(hits[row + column][1])]),
      ),
    ),
    'table 9': table(
      ['Model', 'No edit', 'Gradient attack', 'STRATA', '% kept'],
      [
        robust('java-names'),
        robust('java-names-robust'),
        ['Paper, original', '.363', '.243', '.212', 58.4],
        ['Paper, gradient-trained', '.367', '.342', '.240', 65.4],
      ],
    ),
  });

  const draw = (name: string, chart) => writeFileSync(path.join(ROOT, 'docs', 'images', `${name}.svg`), svgFile(chart));
  const [code2seq, bilstm] = await Promise.all(
    ['java-names', 'java-names-bilstm'].map((name) => tokensOfModel(findModel(name))),
  );
  for (const { measure, plot } of tokenPlots(code2seq, 'java-names')) draw(measure, plot);
  draw('norm-bilstm', tokenPlots(bilstm, 'java-names-bilstm')[0].plot);
  const steps = sweepSteps(code2seq, SWEPT_SIZES, 0);
  draw(
    'sweep',
    sweepFigure(
      steps,
      await measure(
        findModel('java-names'),
        lots.java.slice(0, 500),
        steps.map(({ recipe }) => recipe),
        threads,
      ),
    ),
  );
}

void main();
