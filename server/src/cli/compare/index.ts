import path from 'node:path';
import type { Command } from 'commander';
import { noteOnLabels } from '../../datasets/columns';
import { type Input, openInput } from '../../datasets/input';
import { ownFile } from '../../datasets/own-files';
import { InputError } from '../../engine/errors';
import { describeCoverage, lacksOf } from '../attack/coverage';
import { addAttackOptions, type AttackOptions, withMethod } from '../attack/options';
import { filesIn, plannedIn } from '../attack/outcome';
import { runAttack } from '../attack/run';
import { flagsOf } from '../attack/settings';
import type { Summary } from '../attack/summary';
import { commandLine } from '../command-line';
import { coverageOption, enforce, type Gate, gateOf, type GateOptions, rateOption } from '../gates';
import { lockFolder } from '../lock';
import { type ChosenModel, INPUT_HELP, inputFlagsOf, modelFor } from '../options';
import { pathsOfModel, planOutputs } from '../outputs';
import { renderComparison } from '../report/comparison';
import { sarifOf, sarifOption } from '../sarif';
import { percent, points, print, printJson, say, table } from '../terminal';
import { type Comparison, describeTransfer, rateNameOf } from './comparison';
import { pairUp } from './pairing';
import { isReordering, measureOn, openSaved, transferTo } from './replay';

interface Options extends AttackOptions, GateOptions {
  data?: string;
  replay?: string[];
  maxDrop?: number;
  sarif?: string;
  json?: boolean;
}

const RULE = {
  id: 'regression',
  name: 'RobustnessRegression',
  description: 'An attack fools the second model where it fails on the first.',
  help: "The code is not at fault. The second model is less robust here than the first: see its attack's report for the edit.",
};

/** Two means of the same credits can differ by this much through rounding alone. */
const ROUNDING = 1e-12;

export function register(program: Command): void {
  const command = program
    .command('compare')
    .description('measure two models on the same examples: as they are, under attack, and on saved counterexamples')
    .argument('<a>', 'the model to compare against')
    .argument('<b>', 'the new model')
    .argument('[input]', INPUT_HELP)
    .option('--data <input>', 'another way to give the input')
    .requiredOption('--out <folder>', "where to write report.html, comparison.json, and each model's attack")
    .option(
      '--replay <results...>',
      "earlier attacks' folders or results.jsonl, whose successes both models are shown",
    );
  addAttackOptions(command)
    .addOption(rateOption('--max-drop <rate>', 'exit with status 1 if B is worse than A by more than this'))
    .addOption(coverageOption())
    .addOption(sarifOption('the examples where only B is fooled'))
    .option('--json', 'print the comparison')
    .addHelpText(
      'after',
      '\nExample:\n  misnomer compare java-names java-names-robust src/ --max-drop 2% --out compared/',
    )
    .action((a: string, b: string, given: string | undefined, options: Options) =>
      compare(a, b, given, withMethod(options, options.maxDrop !== undefined)),
    );
}

async function compare(a: string, b: string, given: string | undefined, options: Options): Promise<void> {
  const { out, sarif, maxDrop, threads, replay = [], data = given } = options;
  if (data === undefined) throw new InputError('Give the examples to compare on: misnomer compare A B INPUT.');
  const input = await openInput(data, options);
  const models = [modelFor(input, a), modelFor(input, b)] as const;
  requireAlike(...models);
  const saved = replay.map((it) => openSaved(it, models[0]));
  const files = { json: path.join(out, 'comparison.json'), report: path.join(out, 'report.html') };
  const folders = [path.join(out, 'a'), path.join(out, 'b')] as const;
  const outputs = planOutputs(
    { ...options, data: undefined },
    [
      input,
      ...[a, b].flatMap(pathsOfModel),
      ...saved.flatMap(({ results, summary }) => [results, summary, path.dirname(results)]),
    ],
    {
      named: [sarif],
      derived: [ownFile(files.json, 'summary'), ownFile(files.report, 'report'), ...folders.flatMap(plannedIn)],
    },
  );
  await using _lock = await lockFolder(out);

  const attack = { ...options, control: false };
  const { summary: first } = await runAttack(input, models[0], a, { ...attack, out: folders[0] }, outputs);
  const { summary: second } = await runAttack(input, models[1], b, { ...attack, out: folders[1] }, outputs);
  const [resultsOfA, resultsOfB] = [filesIn(folders[0]).results, filesIn(folders[1]).results];
  const { measures, regressions } = await pairUp(resultsOfA, resultsOfB);
  const transfers = [
    await transferTo(models[1], resultsOfA, { name: "A's counterexamples", to: 'B' }, threads),
    await transferTo(models[0], resultsOfB, { name: "B's counterexamples", to: 'A' }, threads),
  ];
  const empty: string[] = [];
  for (const { given, results, victim, succeeded } of saved) {
    const name = `Saved: ${given}`;
    const to = victim.hash === first.model.hash ? 'B' : victim.hash === second.model.hash ? 'A' : undefined;
    const transfer = to && (await transferTo(models[to === 'A' ? 0 : 1], results, { name, to }, threads));
    const measured = to ? [] : await measureOn(models, results, name, threads);
    if (transfer) transfers.push(transfer);
    measures.push(...measured);
    const replayed = (transfer ? [transfer] : measured).reduce((sum, { examples }) => sum + examples, 0);
    if (replayed !== succeeded) throw new InputError(`${results} doesn't have the ${succeeded} successes that it had.`);
    if (replayed === 0) empty.push(`${given} has no success to replay.`);
  }

  const flags = { ...flagsOf(options), out: 'replay' };
  const comparison: Comparison = {
    ...{
      formatVersion: 2,
      version: first.version,
      a: first.model,
      b: second.model,
      input: first.input,
      seed: first.seed,
    },
    replay: commandLine(
      ['compare', a, b, data, ...inputFlagsOf(options), ...(replay.length > 0 ? ['--replay', ...replay] : [])],
      flags,
    ),
    coverage: { a: first.coverage, b: second.coverage },
    measures,
    transfers: transfers.filter(({ examples }) => examples > 0),
    regressions,
  };
  const gate =
    maxDrop === undefined
      ? undefined
      : gateOn(comparison, [first, second], [...empty, ...doubtOnLabels(input, models[0])], { ...options, maxDrop });
  if (!gate) empty.forEach(say);
  await outputs.write(files.json, `${JSON.stringify(comparison, undefined, 2)}\n`);
  await outputs.write(files.report, renderComparison(comparison));
  if (sarif) {
    const category = [first.model.name, second.model.name, data];
    const properties = { ...comparison, regressions: undefined };
    await outputs.write(sarif, sarifOf({ rule: RULE, category, gate, properties }, regressions));
  }
  await (options.json
    ? printJson({ ...comparison, gate })
    : print(`${describe(comparison)}The report is ${files.report}\n`));
  enforce(gate);
}

function requireAlike({ manifest: a, language }: ChosenModel, { manifest: b, ...other }: ChosenModel): void {
  const kindOf = (it: typeof a): unknown => ('labels' in it ? it.labels.length : it.task);
  if (kindOf(a) !== kindOf(b) || language !== other.language) {
    throw new InputError(`${a.name} and ${b.name} don't give the same kind of answer, so they can't be compared.`);
  }
  if ('labels' in a && 'labels' in b && isReordering(a.labels, b.labels)) {
    throw new InputError(
      `${a.name} and ${b.name} have their labels in different orders, so one index means two things.`,
    );
  }
}

/** Agreement alone may gate only on data that is known to have no labels. */
function doubtOnLabels(input: Input, { manifest }: ChosenModel): string[] {
  if (input.kind !== 'dataset' || input.ignoresLabels || !('labels' in manifest)) return [];
  const isDoubtful = noteOnLabels(input.path, input.columns, input) !== undefined;
  return isDoubtful ? ['Name the column of labels with --label-column, or give --no-label-column.'] : [];
}

function gateOn(
  comparison: Comparison,
  runs: [Summary, Summary],
  empty: string[],
  options: GateOptions & { maxDrop: number },
): Gate {
  const [worst] = comparison.measures.toSorted((one, other) => one.difference! - other.difference!);
  const drop = worst && `${worst.name}, B's ${rateNameOf(comparison, worst)} is ${points(worst)} points from A's`;
  const measured = `${drop}, and --max-drop is ${percent(options.maxDrop)}. ${describeCoverage(runs[1])}`;
  const lacks = new Set(runs.flatMap((run) => lacksOf(run, options)));
  const isPast = worst !== undefined && -worst.difference! > options.maxDrop + ROUNDING;
  return gateOf({ isPast, measured }, [...lacks, ...empty, !worst && 'The two models share no example.']);
}

function describe(comparison: Comparison): string {
  const { a, b, measures, transfers } = comparison;
  const head = ['', 'examples', `A: ${a.name}`, `B: ${b.name}`, 'B − A, in points', 'rate'];
  const rows = measures.map((it) => [
    it.name,
    String(it.examples),
    percent(it.a),
    percent(it.b),
    points(it),
    rateNameOf(comparison, it),
  ]);
  return `${table([head, ...rows])}\n${table(transfers.map((it) => [describeTransfer(it)]))}`;
}
