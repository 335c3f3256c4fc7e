import { version } from '../../../../package.json';
import { hashOfInput, hashOfModel } from '../../datasets/hashes';
import type { Input } from '../../datasets/input';
import type { Strategy } from '../../engine/attacks/names';
import type { Recipe } from '../../engine/attacks/strata';
import type { VocabularyKind } from '../../engine/attacks/vocabulary';
import type { LanguageId } from '../../engine/languages/language';
import type { Task } from '../../engine/models/manifest';
import { commandLine } from '../command-line';
import type { ChosenNames } from '../name-options';
import { type ChosenModel, inputFlagsOf } from '../options';
import type { AttackOptions } from './options';
import type { RecipeOptions } from './recipes';

/** All that a run's results depend on. */
export interface Settings extends Omit<RecipeOptions, 'control'> {
  version: string;
  model: { name: string; task: Task; language: LanguageId; labels?: string[]; hash: string };
  input: { path: string; hash: string; columns?: { code?: string; label?: string | false } };
  limit?: number;
  names: { strategy: Strategy; vocabulary: VocabularyKind; size: number; source: string };
  /** What a search spent on ranking the model's words, whether or not the ranking was at hand. */
  setupQueries: number;
  /** A command that gives the same results. */
  replay: string;
}

interface Run {
  input: Input;
  model: ChosenModel;
  /** What the user called the model. */
  named: string | undefined;
  names: ChosenNames;
  attack: Recipe;
}

export async function settingsOf(
  { input, model, named, names, attack }: Run,
  options: AttackOptions,
): Promise<Settings> {
  const { method, edits, target, margin, limit, seed } = options;
  const { manifest, language } = model;
  const { name, task } = manifest;
  const { strategy, source } = names;
  const [vocabulary, words] =
    method === 'random' ? (['all', names.allWords] as const) : [names.vocabulary, names.words];
  return {
    version,
    model: {
      name,
      task,
      language,
      ...('labels' in manifest && { labels: manifest.labels }),
      hash: await hashOfModel(model.path),
    },
    input: { path: input.path, hash: await hashOfInput(input), columns: columnsOf(input) },
    ...{ method, edits, target, budget: attack.budget, margin, limit, seed },
    names: { strategy, vocabulary, size: words.length, source },
    setupQueries: attack.ranking?.queries ?? 0,
    replay: commandLine(['attack', input.path, ...inputFlagsOf(options)], {
      model: named ?? name,
      ...flagsOf(options),
      out: 'replay',
    }),
  };
}

export function flagsOf(options: AttackOptions): Parameters<typeof commandLine>[1] {
  const { method, edits, target, budget, margin, limit, seed, control } = options;
  const { strategy, vocabulary, top, corpus, counts, surrogate } = options;
  const names = { strategy, vocabulary, top, corpus, counts, surrogate };
  return { method, edits: edits.join(), target, budget, margin, limit, ...names, 'no-control': !control, seed };
}

function columnsOf(input: Input): Settings['input']['columns'] {
  return input.kind === 'dataset'
    ? { code: input.codeColumn, label: !input.ignoresLabels && input.labelColumn }
    : undefined;
}
