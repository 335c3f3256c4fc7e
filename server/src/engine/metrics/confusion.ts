// A classifier's figures for each label and their plain mean, as scikit-learn defines them.
import { type Interval, influenceInterval, rateOf } from './intervals';

/** How many examples had each pair of an expected and a predicted label. */
export type Confusion = ReadonlyMap<`${number} ${number}`, number>;

/** A rate with an empty denominator is null. */
export interface ClassQuality {
  label: string;
  /** Those that truly have this label. */
  examples: number;
  precision: number | null;
  recall: number | null;
  f1: number | null;
}

export interface MacroAverage {
  precision: number | null;
  recall: number | null;
  f1: number | null;
  f1Interval: Interval | null;
}

interface Cell {
  expected: number;
  predicted: number;
  count: number;
}

/** Of one label: how often it was expected, how often predicted, and how often both. */
type Counts = Record<'expected' | 'predicted' | 'correct', number>;

export function confusionOf(predicted: number, expected: number): Confusion {
  return new Map([[`${expected} ${predicted}` as const, 1]]);
}

export function mergeConfusions(a: Confusion, b: Confusion): Confusion {
  const sum = new Map(a);
  for (const [pair, count] of b) sum.set(pair, (sum.get(pair) ?? 0) + count);
  return sum;
}

export function classesOf(confusion: Confusion, labels: readonly string[]): ClassQuality[] {
  const byLabel = countsOf(cellsOf(confusion));
  return labels.map((label, index) => {
    const counts = byLabel.get(index) ?? { expected: 0, predicted: 0, correct: 0 };
    return { label, examples: counts.expected, ...ratesOf(counts) };
  });
}

/** Over the labels that were expected or predicted at least once. An undefined rate counts as 0. */
export function macroAverageOf(confusion: Confusion): MacroAverage {
  const cells = cellsOf(confusion);
  const byLabel = countsOf(cells);
  const rates = [...byLabel.values()].map(ratesOf);
  const mean = (rate: 'precision' | 'recall' | 'f1'): number | null => {
    const total = rates.reduce((sum, each) => sum + (each[rate] ?? 0), 0);
    return rateOf(total, rates.length);
  };
  const f1 = mean('f1');
  const influences = cells.map((cell) => ({ count: cell.count, influence: influenceOf(cell, byLabel) }));
  const f1Interval = f1 === null ? null : influenceInterval(f1, influences);
  return { precision: mean('precision'), recall: mean('recall'), f1, f1Interval };
}

function ratesOf({ expected, predicted, correct }: Counts): Pick<ClassQuality, 'precision' | 'recall' | 'f1'> {
  return {
    precision: rateOf(correct, predicted),
    recall: rateOf(correct, expected),
    f1: rateOf(2 * correct, expected + predicted),
  };
}

/** The derivative of macro F1 by a cell's count. An example adds 1 to the denominator of each of its two labels. */
function influenceOf(cell: Cell, byLabel: Map<number, Counts>): number {
  const hit = Number(cell.expected === cell.predicted);
  const [first, second] = [cell.expected, cell.predicted].map((label) => {
    const counts = byLabel.get(label)!;
    return (hit - ratesOf(counts).f1!) / (counts.expected + counts.predicted);
  });
  return (first! + second!) / byLabel.size;
}

/** Sorted, so that sums round alike in whatever order the examples came. */
function cellsOf(confusion: Confusion): Cell[] {
  return [...confusion.keys()].sort().map((pair) => {
    const [expected, predicted] = pair.split(' ').map(Number) as [number, number];
    return { expected, predicted, count: confusion.get(pair)! };
  });
}

function countsOf(cells: Cell[]): Map<number, Counts> {
  const byLabel = new Map<number, Counts>();
  const add = (label: number, kind: keyof Counts, count: number): void => {
    const counts = byLabel.get(label) ?? { expected: 0, predicted: 0, correct: 0 };
    counts[kind] += count;
    byLabel.set(label, counts);
  };
  for (const { expected, predicted, count } of cells) {
    add(expected, 'expected', count);
    add(predicted, 'predicted', count);
    if (expected === predicted) add(expected, 'correct', count);
  }
  return byLabel;
}
