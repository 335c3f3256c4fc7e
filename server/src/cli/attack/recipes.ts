import { type EditKind, isRestructuring } from '../../engine/attacks/candidates';
import { parseTarget, predictable } from '../../engine/attacks/goals';
import type { Recipe } from '../../engine/attacks/strata';
import { InputError } from '../../engine/errors';
import { InferenceProcess } from '../../inference/process';
import { type ChosenNames, tokensOfModel } from '../name-options';
import type { ChosenModel } from '../options';

export const METHODS = ['strata', 'search', 'random'] as const;
export const SEARCH_BUDGET = 100;

/** No word or label can be spelt like this. */
export const RANDOM_TARGET = '@random';

/** The options that decide what is tried on each example. */
export interface RecipeOptions {
  method: (typeof METHODS)[number];
  edits: EditKind[];
  target?: string;
  budget?: number;
  margin?: number;
  seed: number;
  control: boolean;
}

/** The attack, and then its control: what `--method random` would do. Edits that add no name have no control. */
export async function recipesOf(options: RecipeOptions, names: ChosenNames, model: ChosenModel): Promise<Recipe[]> {
  const { method, edits, margin, seed, budget = method === 'search' ? SEARCH_BUDGET : undefined } = options;
  const { strategy, words, allWords } = names;
  const common = { edits, budget, margin, seed, target: await targetOf(options.target, words, model) };
  const control: Recipe = { ...common, naming: { strategy, words: allWords }, control: true };
  if (method === 'random') return [control];
  const attack: Recipe = { ...common, naming: { strategy, words } };
  if (method === 'search') {
    using child = new InferenceProcess();
    attack.ranking = await child.call((tasks) =>
      tasks.rankingOf(model.path, model.language, names.chosen ? words : undefined),
    );
  }
  return options.control && !edits.every(isRestructuring) ? [attack, control] : [attack];
}

async function targetOf(
  text: string | undefined,
  words: readonly string[],
  model: ChosenModel,
): Promise<Recipe['target']> {
  if (text === undefined) return undefined;
  const { manifest } = model;
  const { tokens } = await tokensOfModel(model);
  if (text !== RANDOM_TARGET) return { answer: parseTarget(text, manifest, tokens) };
  if ('labels' in manifest)
    throw new InputError(`${RANDOM_TARGET} draws a word, and ${manifest.name} predicts labels. Name one of them.`);
  const targets = predictable(words, manifest, tokens);
  if (targets.length === 0)
    throw new InputError(`${manifest.name} can predict none of these words. Give a larger --top.`);
  return { words: targets };
}
