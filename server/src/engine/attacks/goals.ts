import { InputError } from '../errors';
import type { Manifest } from '../models/manifest';
import { type Answer, type Prediction, sameAnswer } from '../models/model';
import { subtokensOf } from '../models/subtokens';
import { isWord } from './vocabulary';

/** What an attack wants of the model. */
export interface Goal {
  reached(prediction: Prediction): boolean;
  /** Reached, and so fully that a search can stop. */
  complete(prediction: Prediction): boolean;
  /** Orders predictions that are alike in `reached`: higher is better for the attacker. */
  progress(prediction: Prediction): number;
}

/** Less than any difference in overlap between two names, so probability only breaks ties. */
const TIE = 1e-3;

/**
 * Any other label; or any other name that is no closer to `truth`, since putting a wrong name right is no success.
 * Without a truth, the model's own answer stands for it.
 */
export function untargeted(before: Prediction, truth: Answer = before.answer): Goal {
  const changed = ({ answer }: Prediction): boolean => !sameAnswer(answer, before.answer);
  if (typeof truth === 'number') {
    return { reached: changed, complete: changed, progress: (after) => -probabilityOf(after, before.answer) };
  }
  const kept = ({ answer }: Prediction): number => overlap(answer, truth);
  return {
    reached: (after) => changed(after) && kept(after) <= kept(before),
    complete: (after) => changed(after) && kept(after) === 0,
    progress: (after) => -kept(after) + (changed(after) ? TIE : -TIE) * after.probability,
  };
}

/** That label; or, as in STRATA, any name that holds all of those words. */
export function targeted(target: Answer): Goal {
  if (typeof target === 'number') {
    const reached = ({ answer }: Prediction): boolean => answer === target;
    return { reached, complete: reached, progress: (after) => probabilityOf(after, target) };
  }
  const reached = ({ answer }: Prediction): boolean =>
    Array.isArray(answer) && target.every((word) => answer.includes(word));
  return { reached, complete: reached, progress: (after) => overlap(after.answer, target) + TIE * after.probability };
}

/** Reads a target as a user types it: a label or its index, or words that the model knows. */
export function parseTarget(text: string, manifest: Manifest, tokens: readonly string[]): Answer {
  if ('labels' in manifest) {
    const { labels } = manifest;
    const named = labels.findIndex((label) => label.toLowerCase() === text.trim().toLowerCase());
    const index = named < 0 && /^\d+$/.test(text) ? Number(text) : named;
    if (index >= 0 && index < labels.length) return index;
    throw new InputError(`"${text}" is not a label of ${manifest.name}. Its labels are: ${labels.join(', ')}.`);
  }
  const words = subtokensOf(text);
  if (words.length === 0) throw new InputError(`The target "${text}" holds no word.`);
  const unknown = words.find((word) => !isWord(word) || !tokens.includes(word));
  if (unknown) throw new InputError(`${manifest.name} doesn't know the word "${unknown}", so it can't predict it.`);
  return words;
}

function probabilityOf({ top }: Prediction, answer: Answer): number {
  return top.find((guess) => sameAnswer(guess.answer, answer))?.probability ?? 0;
}

/** The Dice coefficient of two sets of words. */
function overlap(answer: Answer, words: readonly string[]): number {
  if (typeof answer === 'number') return 0;
  const [ours, theirs] = [new Set(answer), new Set(words)];
  return (2 * [...ours].filter((word) => theirs.has(word)).length) / (ours.size + theirs.size || 1);
}
