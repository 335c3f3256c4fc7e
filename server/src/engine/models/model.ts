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
  /** Where the model's window ends in the text (the second, of a pair), if that is before the text does. */
  truncatedAt?: number;
}

/**
 * A model is given nothing but text, so equal texts get equal answers, up to float
 * rounding between batches. A text past the limits makes a call reject with an InputError.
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

/** A label's log odds against the rest, which still move where its probability has rounded to 0 or 1. */
export function logOdds({ top }: Prediction, label: Answer): number {
  const mass = (own: boolean): number =>
    top.reduce((sum, { answer, probability }) => ((answer === label) === own ? sum + probability : sum), 1e-30);
  return Math.log(mass(true) / mass(false));
}
