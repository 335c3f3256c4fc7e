import type { Answer } from '../models/model';
import { type Interval, Z } from './intervals';
import { qualityOf, tallyOf } from './quality';

/** How right one answer is, from 0 to 1. */
export function creditOf(answer: Answer, expected: Answer): number {
  const { accuracy, f1, bleu } = qualityOf(tallyOf(answer, expected));
  return typeof expected === 'number' ? accuracy! : (bleu ?? f1 ?? accuracy!);
}

export interface Difference {
  examples: number;
  a: number | null;
  b: number | null;
  /** B less A. */
  difference: number | null;
  interval: Interval | null;
}

/** Two models' credit on the same examples. Pairing cancels how hard each example is, so the interval is narrow. */
export class PairedMean {
  private readonly sums = { count: 0, a: 0, b: 0, squared: 0 };

  add(a: number, b: number): void {
    this.sums.count++;
    this.sums.a += a;
    this.sums.b += b;
    this.sums.squared += (b - a) ** 2;
  }

  get result(): Difference {
    const { count, a, b, squared } = this.sums;
    if (count === 0) return { examples: 0, a: null, b: null, difference: null, interval: null };
    const difference = (b - a) / count;
    const half = Z * Math.sqrt(Math.max(0, squared - count * difference ** 2) / (count - 1) / count);
    const interval: Interval = [Math.max(-1, difference - half), Math.min(1, difference + half)];
    return { examples: count, a: a / count, b: b / count, difference, interval: count > 1 ? interval : null };
  }
}
