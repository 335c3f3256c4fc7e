import { InvalidArgumentError } from 'commander';
import { EDIT_KINDS, type EditKind, isRestructuring } from '../../engine/attacks/candidates';
import { parseTarget } from '../../engine/attacks/goals';
import type { Recipe } from '../../engine/attacks/strata';
import { InputError } from '../../engine/errors';
import type { ModelFolder } from '../../host/models';
import { type ChosenNames, tokensOfModel } from '../name-options';

export const METHODS = ['strata', 'random'] as const;

/** No word or label can be spelt like this. */
export const RANDOM_TARGET = '@random';

/** The options that decide what is tried on each example. */
export interface RecipeOptions {
  method: (typeof METHODS)[number];
  edits: EditKind[];
  target?: string;
  budget?: number;
  seed: number;
}

/** In a fixed order, so that the order in which they are typed changes no result. */
export function parseEdits(value: string): EditKind[] {
  const names = value === 'all' ? EDIT_KINDS : value.split(',').map((name) => name.trim());
  const kinds = EDIT_KINDS.filter((kind) => names.includes(kind));
  if (kinds.length === new Set(names).size) return kinds;
  throw new InvalidArgumentError(`Give "all", or a comma-separated list of: ${EDIT_KINDS.join(', ')}.`);
}

/** The attack, and then its control: what `--method random` would do. Edits that add no name have no control. */
export async function recipesOf(options: RecipeOptions, names: ChosenNames, model: ModelFolder): Promise<Recipe[]> {
  const { method, edits, budget, seed } = options;
  const { strategy, words, allWords } = names;
  const common = { edits, budget, seed, target: await targetOf(options.target, words, model) };
  const control: Recipe = { ...common, naming: { strategy, words: allWords }, control: true };
  if (method === 'random') return [control];
  const attack: Recipe = { ...common, naming: { strategy, words } };
  return edits.every(isRestructuring) ? [attack] : [attack, control];
}

async function targetOf(
  text: string | undefined,
  words: readonly string[],
  model: ModelFolder,
): Promise<Recipe['target']> {
  if (text === undefined) return undefined;
  const { manifest } = model;
  if (text !== RANDOM_TARGET) return { answer: parseTarget(text, manifest, (await tokensOfModel(model)).tokens) };
  if (manifest.task === 'names') return { words };
  throw new InputError(`${RANDOM_TARGET} draws a word, and ${manifest.name} predicts labels. Name one of them.`);
}
