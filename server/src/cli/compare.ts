import { statSync } from 'node:fs';
import path from 'node:path';
import type { Command } from 'commander';
import { type AttackResult, readResults } from '../datasets/attack-results';
import { openInput } from '../datasets/input';
import { Outputs } from '../datasets/output';
import { InputError } from '../engine/errors';
import { creditOf, type Difference, PairedMean } from '../engine/metrics/paired';
import type { Question } from '../engine/models/model';
import { mapInPool } from '../inference/pool';
import { addAttackOptions, type AttackOptions } from './attack/options';
import { filesIn } from './attack/outcome';
import { runAttack } from './attack/run';
import { flagsOf, type Settings } from './attack/settings';
import { commandLine, type Finding, MOST_FINDINGS, rateOption, sarifOf, sarifOption } from './gates';
import { type ChosenModel, INPUT_HELP, inputFlagsOf, modelFor } from './options';
import { rateNameOf, renderComparison } from './report/comparison';
import { percent, points, print, printJson, Refused, table } from './terminal';

interface Options extends AttackOptions {
  data?: string;
  replay?: string[];
  maxDrop?: number;
  sarif?: string;
  json?: boolean;
}

/** `comparison.json`. */
export interface Comparison extends Pick<Settings, 'version' | 'input' | 'seed' | 'replay'> {
  formatVersion: 1;
  a: Settings['model'];
  b: Settings['model'];
  /** `fair` is false where the examples were made against one of the two, and so are worse for it. */
  measures: (Difference & { name: string; fair: boolean })[];
  /** Examples on which B was fooled and A was not. */
  regressions: Finding[];
}

const RULE = { id: 'regression', description: 'An attack fools the second model where it fails on the first.' };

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
  addAttackOptions(command, 'strata')
    .addOption(rateOption('--max-drop <rate>', 'exit with status 1 if B is worse than A by more than this'))
    .addOption(sarifOption('the examples where only B is fooled'))
    .option('--json', 'print the comparison')
    .addHelpText(
      'after',
      '\nExample:\n  misnomer compare java-names java-names-robust src/ --max-drop 2% --out compared/',
    )
    .action(compare);
}

async function compare(a: string, b: string, given: string | undefined, options: Options): Promise<void> {
  const { out, sarif, maxDrop, replay = [], data = given } = options;
  if (data === undefined) throw new InputError('Give the examples to compare on: misnomer compare A B INPUT.');
  const input = await openInput(data, options);
  const models = [modelFor(input, a), modelFor(input, b)] as const;
  requireAlike(...models);
  const saved = replay.map((it) => (statSync(it).isDirectory() ? filesIn(it).results : it));
  const outputs = new Outputs([input, ...saved]);
  const files = { json: path.join(out, 'comparison.json'), report: path.join(out, 'report.html') };
  const own = ['a', 'b'].map((side) => filesIn(path.join(out, side)).results);
  for (const file of [...Object.values(files), ...own, ...(sarif ? [sarif] : [])]) outputs.check(file);

  const replayed = async (name: string, fair: boolean, file: string): Promise<Comparison['measures'][number]> => ({
    name,
    fair,
    ...(await replayOn(models, file, options.threads)),
  });
  const earlier = [];
  for (const [at, file] of saved.entries()) earlier.push(await replayed(`Saved: ${replay[at]}`, true, file));
  const attack = { ...options, control: false };
  const first = await runAttack(input, models[0], a, { ...attack, out: path.join(out, 'a') });
  const second = await runAttack(input, models[1], b, { ...attack, out: path.join(out, 'b') });
  const { clean, attacked, regressions } = await pairUp(own[0]!, own[1]!);

  const { version, seed } = first.summary;
  const flags = { ...flagsOf(options), out: 'replay' };
  const comparison: Comparison = {
    ...{ formatVersion: 1, version, a: first.summary.model, b: second.summary.model, input: first.summary.input, seed },
    replay: commandLine(
      ['compare', a, b, data, ...inputFlagsOf(options), ...(replay.length > 0 ? ['--replay', ...replay] : [])],
      flags,
    ),
    measures: [
      { name: 'As written', fair: true, ...clean },
      { name: 'Under a fresh attack', fair: true, ...attacked },
      await replayed("On A's counterexamples", false, own[0]!),
      await replayed("On B's counterexamples", false, own[1]!),
      ...earlier,
    ].filter(({ examples }) => examples > 0),
    regressions,
  };
  await outputs.write(files.json, `${JSON.stringify(comparison, undefined, 2)}\n`);
  await outputs.write(files.report, renderComparison(comparison));
  if (sarif) await outputs.write(sarif, sarifOf(RULE, regressions, { ...comparison, regressions: undefined }));
  const rows = comparison.measures.map((it) => [
    it.name,
    String(it.examples),
    percent(it.a),
    percent(it.b),
    points(it),
  ]);
  const head = ['', 'examples', `A: ${comparison.a.name}`, `B: ${comparison.b.name}`, 'B − A, in points'];
  const foot = `The rates are ${rateNameOf(comparison.a.task)}. The report is ${files.report}`;
  await (options.json ? printJson(comparison) : print(`${table([head, ...rows])}\n${foot}\n`));

  const worse = comparison.measures.find(({ fair, difference }) => fair && -difference! > (maxDrop ?? 1) + 1e-12);
  if (worse) throw new Refused(`${worse.name}, B is ${points(worse)} points from A: past --max-drop.`);
}

function requireAlike({ manifest: a, language }: ChosenModel, { manifest: b, ...other }: ChosenModel): void {
  const kindOf = (it: typeof a): unknown => ('labels' in it ? it.labels.length : it.task);
  if (kindOf(a) !== kindOf(b) || language !== other.language) {
    throw new InputError(`${a.name} and ${b.name} don't give the same kind of answer, so they can't be compared.`);
  }
}

/** Where an example has no known answer, a model is held to its own. */
async function pairUp(
  first: string,
  second: string,
): Promise<Record<'clean' | 'attacked', Difference> & Pick<Comparison, 'regressions'>> {
  const [clean, attacked] = [new PairedMean(), new PairedMean()];
  const regressions: Finding[] = [];
  const others = new Map<string, Pick<AttackResult, 'status' | 'before' | 'after'>>();
  const keyOf = ({ id, line }: AttackResult): string => `${line} ${id}`;
  const rest = readResults(first);
  for await (const b of readResults(second)) {
    // The runs are in one order, but either model may have refused an example.
    for (let next; !others.has(keyOf(b)) && (next = (await rest.next()).value);) others.set(keyOf(next), next);
    const a = others.get(keyOf(b));
    others.delete(keyOf(b));
    if (!a) continue;
    const credit = (it: typeof a, when: 'before' | 'after'): number =>
      creditOf(it[when].prediction, b.expected ?? it.before.prediction);
    if (b.expected !== undefined) clean.add(credit(a, 'before'), credit(b, 'before'));
    attacked.add(credit(a, 'after'), credit(b, 'after'));
    if (b.status === 'succeeded' && a.status === 'failed' && regressions.length < MOST_FINDINGS) {
      const message = `${b.description}: B then says ${b.after.label}, not ${b.before.label}.`;
      regressions.push({ file: b.file, line: b.line, message });
    }
  }
  return { clean: clean.result, attacked: attacked.result, regressions };
}

async function replayOn(models: readonly ChosenModel[], file: string, threads: number): Promise<Difference> {
  async function* chunks(): AsyncGenerator<AttackResult[]> {
    const chunk: AttackResult[] = [];
    for await (const result of readResults(file)) {
      if (result.status === 'succeeded' && chunk.push(result) === 64) yield chunk.splice(0);
    }
    if (chunk.length > 0) yield chunk;
  }
  const questionOf = ({ partner, adversarial }: AttackResult): Question =>
    partner === undefined ? adversarial : [partner, adversarial];
  const mean = new PairedMean();
  const credits = mapInPool(
    chunks(),
    (tasks, chunk) =>
      Promise.all(
        models.map(async ({ path }) => {
          const predictions = await tasks.predict(path, chunk.map(questionOf));
          return predictions.map(({ answer }, at) =>
            creditOf(answer, chunk[at]!.expected ?? chunk[at]!.before.prediction),
          );
        }),
      ),
    threads,
  );
  for await (const [a, b] of credits) a!.forEach((credit, at) => mean.add(credit, b![at]!));
  return mean.result;
}
