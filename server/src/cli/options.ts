import { availableParallelism } from 'node:os';
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Input, InputOptions } from '../datasets/input';
import type { Layout } from '../datasets/rows';
import { InputError } from '../engine/errors';
import { LANGUAGES } from '../engine/languages/catalogue';
import { LANGUAGE_IDS, type LanguageId } from '../engine/languages/language';
import type { Task } from '../engine/models/manifest';
import { findModel, type ModelFolder } from '../host/models';
import { counted, say } from './terminal';

export type { InputOptions };

export const DATASET_HELP = 'a data set: JSON Lines, a JSON array, CSV, TSV, Parquet, or a list of pairs';
export const INPUT_HELP = `a source file, a folder, or ${DATASET_HELP}`;

/** How to read a data set. With these, `openInput(given, options)` also tells the user what it left out. */
export function addDatasetOptions(command: Command): Command {
  const said = new Set<string>();
  const note: InputOptions['note'] = (message) => {
    // One run may open an input twice.
    if (!said.has(message)) say(message);
    said.add(message);
  };
  return command
    .option('--code-column <name>', "a data set's column of code (default: func, code, func_before, …)")
    .option('--label-column <name>', "a data set's column of labels (default: target, label, vul, …)")
    .option('--no-label-column', 'read a data set as unlabelled')
    .setOptionValue('note', note);
}

const excludeOption = (): Option =>
  new Option(
    '--exclude <pattern>',
    'leave this out of a folder, as a line of its .gitignore would; repeatable',
  ).argParser((pattern, earlier: string[] = []) => [...earlier, pattern]);

/** How to read a data set or a folder. */
export function addInputOptions(command: Command, exclude = excludeOption()): Command {
  return addDatasetOptions(command)
    .addOption(exclude)
    .option('--no-ignore', 'also read what git ignores, node_modules and virtual environments');
}

/** The words that give these options again, for a command line that replays a run. */
export function inputFlagsOf({ codeColumn, labelColumn, exclude = [], ignore }: InputOptions): string[] {
  const words = exclude.flatMap((pattern) => ['--exclude', pattern]);
  if (ignore === false) words.push('--no-ignore');
  if (codeColumn !== undefined) words.push('--code-column', codeColumn);
  if (labelColumn === false) words.push('--no-label-column');
  else if (labelColumn !== undefined) words.push('--label-column', labelColumn);
  return words;
}

/** For a command that needs the labels' indexes, and has no model to take them from. */
export const labelsOption = (): Option =>
  new Option('--labels <a,b>', 'where labels are words: those words, from label 0 on').argParser((value) => {
    const labels = value.split(',').map((label) => label.trim());
    const distinct = new Set(labels.map((label) => label.toLowerCase()));
    if (labels.length > 1 && distinct.size === labels.length && !distinct.has('')) return labels;
    throw new InvalidArgumentError('Give two or more different words, such as safe,vulnerable.');
  });

export function wholeNumber(least: number): (value: string) => number {
  return (value) => {
    if (/^\d{1,15}$/.test(value) && Number(value) >= least) return Number(value);
    throw new InvalidArgumentError(`Give a whole number, ${least} or more.`);
  };
}

export const modelOption = (): Option =>
  new Option('--model <name|folder>', 'a bundled model or a folder (default: by the language of the input)');

export const languageOption = (): Option =>
  new Option(
    '--language <language>',
    "the language to read (default: the input's commonest; C for Devign's layout)",
  ).choices(LANGUAGE_IDS);

export const seedOption = (): Option =>
  new Option('--seed <n>', 'the same seed gives the same bytes').argParser(wholeNumber(0)).default(0);

export const threadsOption = (): Option =>
  new Option('--threads <n>', 'processes to use; results are the same for any number')
    .argParser(wholeNumber(1))
    .default(availableParallelism(), 'all cores');

/** A model, and the language in which it reads an input. */
export interface ChosenModel extends ModelFolder {
  language: LanguageId;
}

export function usualTask(input: Input, language: LanguageId): Task {
  if (input.kind === 'dataset' && input.layout !== 'functions') return input.layout === 'pairs' ? 'clone' : 'generate';
  return language === 'c' ? 'defect' : 'names';
}

/** Refuses an input that doesn't hold what the task reads. `reader` begins the message. */
export function requireFit(input: Input, tasks: Task[], reader: string): void {
  const holds = input.kind === 'dataset' ? input.layout : 'source files';
  const reads = tasks.flatMap((task) => READS[task]);
  if (!reads.includes(holds)) throw new InputError(`${reader} reads ${reads[0]}, and ${input.path} holds ${holds}.`);
}

const READS: Record<Task, (Layout | 'source files')[]> = {
  names: ['functions', 'source files'],
  defect: ['functions', 'source files'],
  summarize: ['functions', 'source files'],
  clone: ['pairs'],
  generate: ['descriptions', 'source files'],
};

/** The model that `--model` names, or else the default one of each language in the input, the commonest first. */
export function modelsFor(input: Input, named: string | undefined): ChosenModel[] {
  if (named === undefined) {
    return input.languages.map((language) => ({ ...findModel(`${language}-${usualTask(input, language)}`), language }));
  }
  const model = findModel(named);
  const { name, task, language = input.languages[0]! } = model.manifest;
  if (input.kind !== 'dataset' && !input.languages.includes(language)) {
    throw new InputError(`${name} reads ${LANGUAGES[language].title}, and ${input.path} has none.`);
  }
  const others = input.kind === 'dataset' ? 0 : input.sources.filter((it) => it.language !== language).length;
  if (others > 0)
    say(`${name} reads ${LANGUAGES[language].title}, which leaves out ${counted(others, 'file')} of ${input.path}.`);
  const guessed = 'guessed' in model.manifest && model.manifest.guessed;
  requireFit(input, guessed ? [task, task === 'defect' ? 'clone' : 'generate'] : [task], name);
  return [{ ...model, language }];
}

/** For a command that measures one model. */
export function modelFor(input: Input, named: string | undefined): ChosenModel {
  const [model, ...others] = modelsFor(input, named);
  if (others.length > 0) {
    say(`Reading only the ${LANGUAGES[model!.language].title} files. Choose another language with --model.`);
  }
  return model!;
}
