import { InputError } from '../errors';
import type { Manifest } from '../models/manifest';
import { type Answer, logOdds, marginOf, type Prediction, sameAnswer, wordsOf } from '../models/model';
import { subtokensOf } from '../models/subtokens';
import { isWord } from './vocabulary';

/** What an attack wants of the model. */
export interface Goal {
  /** The label or the words that it wants, or the label that it wants rid of. */
  aim: { toward: Answer } | { away: Answer };
  reached(prediction: Prediction): boolean;
  /** Reached, and so fully that a search can stop. */
  complete(prediction: Prediction): boolean;
  /** Orders predictions that are alike in `reached`: higher is better for the attacker. */
  progress(prediction: Prediction): number;
}

/** Less than any difference in overlap between two names, so probability only breaks ties. */
const TIE = 1e-3;
/** A label that wins by less might lose when the same text is predicted in another batch. */
const ROUNDING = 1e-4;

/**
 * Any other label, ahead by `margin`; or any other text that is no closer to `truth`, since putting a wrong name right
 * is no success. Without a truth, the model's own answer stands for it.
 */
export function untargeted(before: Prediction, truth: Answer = before.answer, margin = 0): Goal {
  const aim = { away: before.answer };
  const changed = ({ answer }: Prediction): boolean => !sameAnswer(answer, before.answer);
  if (typeof before.answer === 'number') {
    const reached = (after: Prediction): boolean => changed(after) && isAhead(after, margin);
    return { aim, reached, complete: reached, progress: (after) => -logOdds(after, before.answer) };
  }
  const kept = ({ answer }: Prediction): number => overlap(wordsOf(answer), wordsOf(truth));
  const reached = (after: Prediction): boolean => changed(after) && kept(after) <= kept(before);
  return {
    aim,
    reached,
    // Any two pieces of code share some words.
    complete: (after) => reached(after) && (typeof after.answer === 'string' || kept(after) === 0),
    progress: (after) => -kept(after) + (changed(after) && kept(after) === 0 ? TIE : -TIE) * after.probability,
  };
}

/** That label; or, as in STRATA, any name or code that holds all of those words. */
export function targeted(target: Answer, margin = 0): Goal {
  const aim = { toward: target };
  if (typeof target === 'number') {
    const reached = (after: Prediction): boolean => after.answer === target && isAhead(after, margin);
    return { aim, reached, complete: reached, progress: (after) => logOdds(after, target) };
  }
  const words = wordsOf(target);
  const reached = ({ answer }: Prediction): boolean => words.every((word) => wordsOf(answer).includes(word));
  const progress = (after: Prediction): number =>
    overlap(wordsOf(after.answer), words) + (reached(after) ? TIE : -TIE) * after.probability;
  return { aim, reached, complete: reached, progress };
}

/** That name and no other. One that holds its words, but with others or with repeats, comes next. */
export function exactName(words: string[]): Goal {
  const holding = targeted(words);
  const reached = ({ answer }: Prediction): boolean => sameAnswer(answer, words);
  const excess = ({ answer }: Prediction): number => Math.abs(wordsOf(answer).length - words.length);
  const progress = (after: Prediction): number => holding.progress(after) - 2 * TIE * excess(after);
  return { aim: holding.aim, reached, complete: reached, progress };
}

/** The index of a label that a user gave by its name, in any letter case, or by its index. */
export function parseLabel(text: string, { name, labels }: { name: string; labels: readonly string[] }): number {
  const named = labels.findIndex((label) => label.toLowerCase() === text.trim().toLowerCase());
  const index = named < 0 && /^\d+$/.test(text) ? Number(text) : named;
  if (index >= 0 && index < labels.length) return index;
  throw new InputError(`"${text}" is not a label of ${name}. Its labels are: ${labels.join(', ')}.`);
}

/** Reads a target as a user types it: a label or its index, or words that the model knows. */
export function parseTarget(text: string, manifest: Manifest, tokens: readonly string[]): Answer {
  if ('labels' in manifest) return parseLabel(text, manifest);
  const words = subtokensOf(text);
  if (words.length === 0) throw new InputError(`The target "${text}" holds no word.`);
  // A model of pieces can spell any word.
  const spells = manifest.input.kind === 'pieces';
  const known = spells ? words : predictable(words, manifest, tokens);
  const unknown = words.find((word) => !isWord(word) || !known.includes(word));
  if (unknown)
    throw new InputError(`${manifest.name} doesn't know the word "${unknown}" as an answer, so it can't predict it.`);
  return words;
}

/** Those of the words that a decoder can give, which are fewer than it reads. `tokens` are in the order of their ids. */
export function predictable(words: readonly string[], manifest: Manifest, tokens: readonly string[]): string[] {
  const known = new Set(tokens.slice(0, 'outputs' in manifest ? manifest.outputs : undefined));
  return words.filter((word) => known.has(word));
}

function isAhead(prediction: Prediction, margin: number): boolean {
  return marginOf(prediction)! >= Math.max(margin, ROUNDING);
}

/** The Dice coefficient of two sets of words. */
function overlap(a: readonly string[], b: readonly string[]): number {
  const [ours, theirs] = [new Set(a), new Set(b)];
  return (2 * [...ours].filter((word) => theirs.has(word)).length) / (ours.size + theirs.size || 1);
}
