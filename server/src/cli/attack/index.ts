import { createHash } from 'node:crypto';
import path from 'node:path';
import { type Command, Option } from 'commander';
import { version } from '../../../../package.json';
import { hashOfInput, hashOfModel } from '../../datasets/hashes';
import { type Input, openInput } from '../../datasets/input';
import { Outputs } from '../../datasets/output';
import { EDIT_KINDS } from '../../engine/attacks/candidates';
import type { Recipe } from '../../engine/attacks/strata';
import { qualityMeasure } from '../../engine/attacks/totals';
import { InputError } from '../../engine/errors';
import type { ModelFolder } from '../../host/models';
import { addNameOptions, chooseNames, type ChosenNames, type NameOptions, tokensOfModel } from '../name-options';
import { INPUT_HELP, modelFor, modelOption, seedOption, threadsOption, wholeNumber } from '../options';
import { renderReport } from '../report/page';
import { counted, percent, print, printJson, say, table, withInterval } from '../terminal';
import { type Identity, Journal } from './journal';
import { METHODS, parseEdits, RANDOM_TARGET, type RecipeOptions, recipesOf } from './recipes';
import { PROGRESS_STYLES, runAttack, type RunOptions } from './run';
import { type Settings, summarise, type Summary } from './summary';

interface Options extends RecipeOptions, NameOptions, RunOptions {
  out: string;
  model?: string;
  restart?: boolean;
  json?: boolean;
}

const EXAMPLES = `
Examples:
  misnomer attack src/ --out attack/
  misnomer attack src/ --target delete --out attack/
  misnomer attack test.jsonl --model c-defect --edits rename,insert --budget 20 --out attack/

Run the same command again to go on after an interruption.`;

export function register(program: Command): void {
  const command = program
    .command('attack')
    .description("edit each function without changing its meaning, and measure what that does to a model's answers")
    .argument('<input>', INPUT_HELP)
    .requiredOption('--out <folder>', 'where to write report.html, results.jsonl and summary.json')
    .addOption(
      new Option('--method <method>', 'random is the control: the same with any word')
        .choices(METHODS)
        .default('strata'),
    )
    .addOption(modelOption())
    .addOption(
      new Option('--edits <kinds>', `all, or some of ${EDIT_KINDS.join(', ')}; the worst is kept`)
        .argParser(parseEdits)
        .default(['rename'], 'rename'),
    )
    .option('--target <word|label>', `what to make the model predict; ${RANDOM_TARGET} draws a word for each example`)
    .option('--budget <n>', 'queries for each example (default: one for each kind of edit)', wholeNumber(1))
    .option('--limit <n>', 'stop after the first n examples', wholeNumber(1));
  addNameOptions(command)
    .addOption(seedOption())
    .addOption(threadsOption())
    .addOption(
      new Option('--progress <style>', 'json writes lines of {fraction, done} to stderr')
        .choices(PROGRESS_STYLES)
        .default('bar'),
    )
    .option('--restart', 'discard an unfinished run in the folder')
    .option('--json', 'print the summary')
    .addHelpText('after', EXAMPLES)
    .action(attack);
}

async function attack(given: string, options: Options): Promise<void> {
  const input = openInput(given);
  const model = modelFor(input, options.model);
  const outputs = new Outputs([input, ...(options.counts ? [options.counts] : [])]);
  const inOut = (name: string): string => path.join(options.out, name);
  const files = { results: inOut('results.jsonl'), summary: inOut('summary.json'), report: inOut('report.html') };
  for (const file of Object.values(files)) outputs.check(file);

  const names = await chooseNames(options, model.path, model.language);
  const recipes = await recipesOf(options, names, model);
  const settings = await settingsOf(options, input, model, names);
  using journal = new Journal(options.out, identityOf(settings, recipes), outputs, options.restart ?? false);
  if (journal.done.examples > 0) say(`Resuming after ${counted(journal.done.examples, 'example')}.`);
  await runAttack(input, model, recipes, journal, options);

  const { skips, done } = journal;
  if (done.examples === 0) journal.discard();
  skips.report(done.examples);
  if (done.examples === 0) throw new InputError(`${given} has no functions to attack.`);

  const { summary, excerpts } = await summarise(journal.path, settings, skips);
  const report = renderReport({
    summary,
    excerpts,
    tokens: await tokensOfModel(model),
    words: recipes[0]!.naming.words,
  });
  await outputs.write(files.report, report);
  await outputs.write(files.summary, `${JSON.stringify(summary, null, 2)}\n`);
  journal.finish(files.results);
  await (options.json ? printJson(summary) : print(table([...rowsOf(summary), ['report', files.report]])));
}

async function settingsOf(options: Options, input: Input, model: ModelFolder, names: ChosenNames): Promise<Settings> {
  const { method, edits, target, budget, limit, seed } = options;
  const { name, task, language } = model.manifest;
  const { strategy, source } = names;
  const [vocabulary, words] =
    method === 'random' ? (['all', names.allWords] as const) : [names.vocabulary, names.words];
  return {
    version,
    model: { name, task, language, hash: await hashOfModel(model.path) },
    input: { path: input.path, hash: await hashOfInput(input) },
    ...{ method, edits, target, budget, limit, seed },
    names: { strategy, vocabulary, size: words.length, source },
  };
}

function identityOf({ version, model, input, ...options }: Settings, recipes: Recipe[]): Identity {
  const settings = createHash('sha256')
    .update(JSON.stringify([options, recipes]))
    .digest('hex');
  return { settings, input: `${input.path} ${input.hash}`, model: model.hash, "Misnomer's version": version };
}

function rowsOf(summary: Summary): string[][] {
  const { model, attempted, skippedByReason, control, meanQueries, onAttempted } = summary;
  const rows = [
    ['model', model.name],
    ['attempted', `${attempted} of ${summary.examples}`],
    ...Object.entries(skippedByReason).map(([reason, count]) => ['  skipped', `${count}: ${reason}`]),
    ['succeeded', `${summary.succeeded}, ${withInterval(summary.successRate, summary.successInterval)}`],
    control && [
      '  with any word',
      `${control.succeeded}, ${withInterval(control.successRate, control.successInterval)}`,
    ],
    meanQueries !== null && ['mean queries', meanQueries.toFixed(1)],
  ];
  const { title, of } = qualityMeasure(model.task);
  for (const [scope, before, after, any] of [
    ['all', summary.before, summary.after, control?.after],
    ['attempted', onAttempted.before, onAttempted.after, control?.onAttempted.after],
  ] as const) {
    const change = `${percent(of(before).rate)} → ${percent(of(after).rate)}`;
    if (before.examples > 0)
      rows.push([`${title}, ${scope}`, any ? `${change} (any word: ${percent(of(any).rate)})` : change]);
  }
  return rows.filter((row) => Array.isArray(row));
}
