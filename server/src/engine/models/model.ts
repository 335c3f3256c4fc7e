import type { Manifest } from './manifest';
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
  /** The likeliest answers, best first, starting with this one. */
  top: Guess[];
  /** Where the model's window ends in the text (the second, of a pair), if that is before the text does. */
  truncatedAt?: number;
}

/**
 * A model is given nothing but text, so equal texts get equal answers, up to float
 * rounding between batches. A text past the limits makes a call reject with an InputError.
 */
export interface Model {
  readonly manifest: Manifest;
  /** `top` is how many answers each prediction lists at most, from 1 to 4. It doesn't change the best one. */
  predict(questions: readonly Question[], top?: number): Promise<Prediction[]>;
  /** The probability that the model gives to one answer, for each question. */
  likelihood(questions: readonly Question[], answer: Answer): Promise<number[]>;
  tokenTable(): Promise<TokenTable>;
}

export type Scorer = Pick<Model, 'predict' | 'likelihood'>;

export function sameAnswer(a: Answer, b: Answer): boolean {
  return String(a) === String(b);
}
