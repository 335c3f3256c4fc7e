import { ModelError } from '../errors';
import type { Span } from '../syntax/edits';
import type { Manifest } from './manifest';
import { subtokensOf } from './subtokens';
import type { TokenTable } from './token-table';

/** A function, a description to write code for, or the two functions that a clone model compares. */
export type Question = string | readonly [first: string, second: string];

/** A label's index, the subtokens of a name, or generated code. */
export type Answer = number | string[] | string;

export interface Guess {
  answer: Answer;
  /** The answer as people write it: `defective`, `getName`. It comes from the model's files, so show it as text. */
  label: string;
  probability: number;
}

export interface Prediction extends Guess {
  /** This answer, and then the likeliest others. */
  top: Guess[];
  /** Each label has a sigmoid of its own, so the probabilities need not add up to 1. The answer is the highest. */
  multiLabel?: boolean;
  /** The part of the text (the second, of a pair) that fits the model's window, if not all of it does. */
  seen?: Span;
}

/**
 * A model is given nothing but text, so equal texts get equal answers, up to float
 * rounding between batches. A text past the limits makes a call reject with an InputError, and a
 * failure of the model itself with a ModelError.
 */
export interface Model {
  readonly manifest: Manifest;
  /** `top` is how many answers each prediction lists at most. It doesn't change the best one. */
  predict(questions: readonly Question[], top?: number): Promise<Prediction[]>;
  /** The probability that the model gives to one answer, for each question. */
  likelihood(questions: readonly Question[], answer: Answer): Promise<number[]>;
  tokenTable(): Promise<TokenTable>;
}

export type Scorer = Pick<Model, 'predict' | 'likelihood'>;

/** Half precision can round a probability to one step above 1. */
const HIGHEST_PROBABILITY = 1.001;

export function checkedProbability(value: number): number {
  if (value >= 0 && value <= HIGHEST_PROBABILITY) return value;
  throw new ModelError(`it gave ${value} where a probability belongs.`);
}

export function sameAnswer(a: Answer, b: Answer): boolean {
  return String(a) === String(b);
}

/** The words of a name or of code. A label has none. */
export function wordsOf(answer: Answer): string[] {
  return typeof answer === 'string' ? subtokensOf(answer) : typeof answer === 'number' ? [] : answer;
}

/** How far a label is ahead of the next one. It needs a prediction that lists both. */
export function marginOf({ answer, probability, top }: Prediction): number | undefined {
  return typeof answer === 'number' && top[1] ? probability - top[1].probability : undefined;
}

/**
 * A label's log odds against the rest, which still move where its probability has rounded to 0 or 1. Sigmoids are
 * weighed by their own odds, which is a softmax over their logits: two labels near 1 would otherwise always look tied.
 */
export function logOdds({ top, multiLabel }: Prediction, label: Answer): number {
  const weightOf = ({ probability }: Guess): number =>
    multiLabel ? probability / Math.max(1 - probability, Number.EPSILON) : probability;
  const mass = (own: boolean): number =>
    top.reduce((sum, guess) => ((guess.answer === label) === own ? sum + weightOf(guess) : sum), 1e-30);
  return Math.log(mass(true) / mass(false));
}

/** One for each of a classifier's labels, in their order. It needs a prediction that lists them all. */
export function probabilitiesIn({ top }: Prediction): number[] {
  return top.toSorted((a, b) => Number(a.answer) - Number(b.answer)).map(({ probability }) => probability);
}

/** The model's window, as offsets in a source in which the text begins at `origin`. An end that cuts nothing is infinite. */
export function windowOf({ seen }: Prediction, origin = 0): Span {
  if (!seen) return { start: -Infinity, end: Infinity };
  return seen.start > 0 ? { start: origin + seen.start, end: Infinity } : { start: -Infinity, end: origin + seen.end };
}
