import { type Command, Option } from 'commander';
import { type Input, type InputOptions, openSecondInput, unitsOf } from '../datasets/input';
import { readTokenCounts } from '../datasets/token-counts';
import { type Naming, STRATEGIES, type Strategy } from '../engine/attacks/names';
import {
  type TokenStatistics,
  VOCABULARIES,
  type VocabularyKind,
  vocabularyOf,
  vocabularySize,
} from '../engine/attacks/vocabulary';
import type { LanguageId } from '../engine/languages/language';
import { findModel, type ModelFolder } from '../host/models';
import { InferenceProcess } from '../inference/process';
import { runBatch } from './batch';
import { wholeNumber } from './options';
import { Skips } from './skips';

/** The options that choose STRATA's names. */
export interface NameOptions extends InputOptions {
  strategy: Strategy;
  vocabulary?: VocabularyKind;
  top?: number;
  corpus?: string;
  counts?: string;
  surrogate?: string;
  threads: number;
}

export interface ChosenNames extends Naming {
  vocabulary: VocabularyKind;
  /** Where the words come from, for a report. */
  source: string;
  /** The user said which words to take, so a search takes no others. */
  chosen: boolean;
  /** Every word of that source, for a control. */
  allWords: string[];
}

/** The command must have `--threads` too. */
export function addNameOptions(command: Command): Command {
  const options = [
    new Option('--strategy <strategy>', 'how words make a name').choices(STRATEGIES).default('5-same'),
    new Option(
      '--vocabulary <kind>',
      'what ranks the words (default: norm, or frequency where there are no norms)',
    ).choices(VOCABULARIES),
    new Option(
      '--top <n>',
      "how many of the best words to draw from (default: the model's swept n, or 1000)",
    ).argParser(wholeNumber(1)),
    new Option(
      '--corpus <input>',
      'count the words of this source tree or data set, and read nothing from the model',
    ).conflicts(['counts', 'surrogate']),
    new Option('--counts <file>', 'take the words from a token-count file, as `tokens` writes').conflicts('surrogate'),
    new Option('--surrogate <name|folder>', 'take the words from another model'),
  ];
  return options.reduce((built, option) => built.addOption(option), command);
}

/** `model` gives the words unless an option names another source. It is loaded only then. */
export async function chooseNames(options: NameOptions, model: string, language: LanguageId): Promise<ChosenNames> {
  const { strategy, corpus, counts, surrogate } = options;
  const counted = corpus ?? counts;
  const lender = counted === undefined ? findModel(surrogate ?? model) : undefined;
  let statistics: TokenStatistics;
  if (corpus !== undefined)
    statistics = await countCorpus(await openSecondInput(corpus, options), options.threads, language);
  else statistics = lender ? await tokensOfModel(lender) : readTokenCounts(counts!);

  const vocabulary = options.vocabulary ?? (statistics.norms ? 'norm' : 'frequency');
  const size = options.top ?? vocabularySize(vocabulary, lender?.manifest);
  return {
    strategy,
    vocabulary,
    words: vocabularyOf(statistics, vocabulary, vocabulary === 'all' ? Infinity : size),
    chosen: (counted ?? surrogate ?? options.vocabulary ?? options.top) !== undefined,
    allWords: vocabularyOf(statistics, 'all'),
    source: counted ?? lender!.manifest.name,
  };
}

const tokensByFolder = new Map<string, Promise<TokenStatistics>>();

export function tokensOfModel({ path }: ModelFolder): Promise<TokenStatistics> {
  if (!tokensByFolder.has(path)) tokensByFolder.set(path, readTokens(path));
  return tokensByFolder.get(path)!;
}

async function readTokens(path: string): Promise<TokenStatistics> {
  using child = new InferenceProcess();
  const { tokens, norms, frequencies, drift } = await child.call((tasks) => tasks.tokenTable(path));
  return { tokens, norms, frequencies, drift };
}

/** Counts the files of `language` if there are any, and otherwise those of the input's commonest language. */
export async function countCorpus(input: Input, threads: number, language?: LanguageId): Promise<TokenStatistics> {
  const usable = language && (input.kind === 'dataset' || input.languages.includes(language));
  const units = unitsOf(input, usable ? language : input.languages[0]!);
  const totals = new Map<string, number>();
  const skips = new Skips();
  for await (const results of runBatch(units, (tasks, chunk) => tasks.countWords(chunk), { threads, skips })) {
    for (const counts of results) for (const [word, count] of counts) totals.set(word, (totals.get(word) ?? 0) + count);
  }
  skips.report(totals.size);
  return { tokens: [...totals.keys()], frequencies: [...totals.values()] };
}
