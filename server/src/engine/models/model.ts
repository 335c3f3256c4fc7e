import type { Manifest } from './manifest';
import type { TokenTable } from './token-table';

/** A label's index, or the subtokens of a name. */
export type Answer = number | string[];

export interface Guess {
  answer: Answer;
  /** The answer as people write it: `defective`, `getName`. It comes from the model's files, so show it as text. */
  label: string;
  probability: number;
}

export interface Prediction extends Guess {
  /** The likeliest answers, best first, starting with this one. */
  top: Guess[];
  /** Where the model's window ends in the text, if that is before the text does. */
  truncatedAt?: number;
}

/**
 * A model of single functions. It is given nothing but their text, so equal texts get equal answers, up to float
 * rounding between batches. A text past the limits makes a call reject with an InputError.
 */
export interface Model {
  readonly manifest: Manifest;
  /** `top` is how many answers each prediction lists at most, from 1 to 4. It doesn't change the best one. */
  predict(texts: readonly string[], top?: number): Promise<Prediction[]>;
  /** The probability that the model gives to one answer, for each text. */
  likelihood(texts: readonly string[], answer: Answer): Promise<number[]>;
  tokenTable(): Promise<TokenTable>;
}

export type Scorer = Pick<Model, 'predict' | 'likelihood'>;

export function sameAnswer(a: Answer, b: Answer): boolean {
  return String(a) === String(b);
}
