import type { Task } from '../models/manifest';
import type { Recipe } from './strata';
import type { Estimate, Figures } from './totals';
import { type TokenStatistics, vocabularyOf } from './vocabulary';

export const SWEPT_SIZES = [50, 100, 200, 500, 1000, 2000, 5000, 10000];

export interface SweepStep {
  vocabulary: 'norm' | 'frequency';
  size: number;
  recipe: Recipe;
}

/** 5-same renames from the top n, for each n and each ranking that the tokens allow. No n is past the vocabulary's end. */
export function sweepSteps(tokens: TokenStatistics, sizes: readonly number[], seed: number): SweepStep[] {
  return (tokens.frequencies ? (['norm', 'frequency'] as const) : (['norm'] as const)).flatMap((vocabulary) => {
    const ranked = vocabularyOf(tokens, vocabulary);
    const distinct = new Set(sizes.map((size) => Math.min(size, ranked.length)).sort((a, b) => a - b));
    return [...distinct].map((size): SweepStep => {
      const naming = { strategy: '5-same', words: ranked.slice(0, size) } as const;
      return { vocabulary, size, recipe: { edits: ['rename'], naming, seed } };
    });
  });
}

/** What an attack leaves of a model, where lower is a better attack: F1 for names, and for labels the share not flipped. */
export function remainderOf(task: Task, { onAttempted, successRate, successInterval }: Figures): Estimate {
  if (task === 'names') return { rate: onAttempted.after.f1, interval: onAttempted.after.f1Interval };
  const interval = successInterval && ([1 - successInterval[1], 1 - successInterval[0]] as [number, number]);
  return { rate: successRate === null ? null : 1 - successRate, interval };
}

/** The n that leaves least. Of equals, the largest, whose names are the most varied. */
export function bestSize(curve: readonly (Pick<SweepStep, 'size'> & Estimate)[]): number | undefined {
  return curve.filter(({ rate }) => rate !== null).sort((a, b) => a.rate! - b.rate! || b.size - a.size)[0]?.size;
}
