import type { Answer } from '../models/model';
import { bleuCounts, bleuOf } from './bleu';
import {
  classesOf,
  type ClassQuality,
  type Confusion,
  confusionOf,
  type MacroAverage,
  macroAverageOf,
  mergeConfusions,
} from './confusion';
import { type Interval, rateOf, ratioInterval, wilson } from './intervals';

const EMPTY = {
  examples: 0,
  correct: 0,
  truePositives: 0,
  falsePositives: 0,
  falseNegatives: 0,
  // Second moments of each example's share of F1's numerator and denominator, for its interval.
  topSquared: 0,
  bottomSquared: 0,
  product: 0,
  ...bleuCounts('', ''),
};

/** Whole-number counts over examples, so tallies merge to the same result in any order. */
export type Tally = Readonly<typeof EMPTY & { confusion: Confusion }>;
export const EMPTY_TALLY: Tally = { ...EMPTY, confusion: new Map() };

/** A rate with an empty denominator is null. */
export interface Quality {
  examples: number;
  /** For names and code, the share that are exactly right. */
  accuracy: number | null;
  accuracyInterval: Interval | null;
  /** For two labels, of label 1; for more, the macro average; for names, over subtokens. */
  precision: number | null;
  recall: number | null;
  f1: number | null;
  f1Interval: Interval | null;
  /** Only for generated text. */
  bleu?: number;
  /** Only for a classifier: how `precision`, `recall` and `f1` are taken, by scikit-learn's names. */
  average?: 'binary' | 'macro';
  macro?: MacroAverage;
  /** One for each label, in order. */
  classes?: ClassQuality[];
}

/** The tally of one example. */
export function tallyOf(predicted: Answer, expected: Answer): Tally {
  if (typeof predicted === 'number' || typeof expected === 'number') {
    const [said, is] = [predicted === 1, expected === 1];
    const tally = single(predicted === expected, Number(said && is), Number(said && !is), Number(!said && is));
    return { ...tally, confusion: confusionOf(Number(predicted), Number(expected)) };
  }
  if (typeof predicted === 'string' || typeof expected === 'string') {
    const [ours, theirs] = [predicted, expected].map((text) => String(text).trim().replace(/\s+/g, ' '));
    return { ...single(ours === theirs, 0, 0, 0), ...bleuCounts(ours!, theirs!) };
  }
  // code2seq's definition: order is ignored, a repeated subtoken counts each time, and special tokens are dropped.
  const parts = predicted.filter((part) => !/^<.*>$/.test(part));
  if (parts.join('') === expected.join('')) return single(true, expected.length, 0, 0);
  const hits = parts.filter((part) => expected.includes(part)).length;
  return single(false, hits, parts.length - hits, expected.filter((part) => !parts.includes(part)).length);
}

function single(correct: boolean, truePositives: number, falsePositives: number, falseNegatives: number): Tally {
  const top = 2 * truePositives;
  const bottom = top + falsePositives + falseNegatives;
  const moments = { topSquared: top ** 2, bottomSquared: bottom ** 2, product: top * bottom };
  return {
    ...EMPTY_TALLY,
    examples: 1,
    correct: Number(correct),
    truePositives,
    falsePositives,
    falseNegatives,
    ...moments,
  };
}

export function mergeTallies(a: Tally, b: Tally): Tally {
  const sum = { ...a, confusion: mergeConfusions(a.confusion, b.confusion) };
  for (const key of Object.keys(EMPTY) as (keyof typeof EMPTY)[]) sum[key] += b[key];
  return sum;
}

/** `labels` are a classifier's. */
export function qualityOf(tally: Tally, labels?: readonly string[]): Quality {
  const overall = overallQualityOf(tally);
  if (!labels) return overall;
  const macro = macroAverageOf(tally.confusion);
  const classes = classesOf(tally.confusion, labels);
  // Among more than two labels, label 1 is no more telling than any other.
  if (labels.length > 2) return { ...overall, ...macro, average: 'macro', macro, classes };
  return { ...overall, average: 'binary', macro, classes };
}

function overallQualityOf(tally: Tally): Quality {
  const { examples, correct, truePositives, falsePositives, falseNegatives } = tally;
  const top = 2 * truePositives;
  const bottom = top + falsePositives + falseNegatives;
  return {
    examples,
    accuracy: rateOf(correct, examples),
    accuracyInterval: wilson(correct, examples),
    precision: rateOf(truePositives, truePositives + falsePositives),
    recall: rateOf(truePositives, truePositives + falseNegatives),
    f1: rateOf(top, bottom),
    f1Interval: ratioInterval({ ...tally, count: examples, top, bottom }),
    bleu: bleuOf(tally) ?? undefined,
  };
}
