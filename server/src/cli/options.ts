import { availableParallelism } from 'node:os';
import { InvalidArgumentError, Option } from 'commander';
import type { Input } from '../datasets/input';
import { InputError } from '../engine/errors';
import { LANGUAGES } from '../engine/languages/catalogue';
import { LANGUAGE_IDS } from '../engine/languages/language';
import { DEFAULT_MODELS, findModel, type ModelFolder } from '../host/models';
import { say } from './terminal';

export const INPUT_HELP = 'a source file, a folder, or a data set (.jsonl or .jsonl.gz)';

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
    "the language to read (default: the input's commonest; C for a data set)",
  ).choices(LANGUAGE_IDS);

export const seedOption = (): Option =>
  new Option('--seed <n>', 'the same seed gives the same bytes').argParser(wholeNumber(0)).default(0);

export const threadsOption = (): Option =>
  new Option('--threads <n>', 'processes to use; results are the same for any number')
    .argParser(wholeNumber(1))
    .default(availableParallelism(), 'all cores');

/** The model that `--model` names, or else the default one of each language in the input, the commonest first. */
export function modelsFor(input: Input, named: string | undefined): ModelFolder[] {
  if (named === undefined) return input.languages.map((language) => findModel(DEFAULT_MODELS[language]));
  const model = findModel(named);
  const { name, language } = model.manifest;
  if (input.kind !== 'dataset' && !input.languages.includes(language)) {
    throw new InputError(`${name} reads ${LANGUAGES[language].title}, and ${input.path} has none.`);
  }
  return [model];
}

/** For a command that measures one model. */
export function modelFor(input: Input, named: string | undefined): ModelFolder {
  const [model, ...others] = modelsFor(input, named);
  if (others.length > 0) {
    say(`Reading only the ${LANGUAGES[model!.manifest.language].title} files. Choose another language with --model.`);
  }
  return model!;
}
