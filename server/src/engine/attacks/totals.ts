import { type Interval, rateOf, wilson } from '../metrics/intervals';
import { EMPTY_TALLY, mergeTallies, type Quality, qualityOf, tallyOf } from '../metrics/quality';
import type { Task } from '../models/manifest';
import { type Answer, sameAnswer } from '../models/model';
import type { Verdict } from './trial';

/** What a recipe did to one example, as far as figures need it. */
export interface Effect {
  status: Verdict['status'];
  reason?: string;
  queries: number;
  reachedAt?: number;
  expected?: Answer;
  before: Answer;
  after: Answer;
}

/** How success grows with the budget. */
export interface Curve {
  /** The label that these examples had before the attack. */
  from?: number;
  attempted: number;
  /** Pairs of a number of queries, and how many examples had succeeded by then. */
  succeededWithin: [number, number][];
}

export interface Figures {
  /** `attempted + skipped`. */
  examples: number;
  /** `succeeded + failed`, and the denominator of the rates and of `meanQueries`. */
  attempted: number;
  succeeded: number;
  failed: number;
  skipped: number;
  /** The commonest first. */
  skippedByReason: Record<string, number>;
  successRate: number | null;
  successInterval: Interval | null;
  /** Predictions that are different, for better or worse. */
  changed: number;
  changeRate: number | null;
  changeInterval: Interval | null;
  /** With any set-up queries shared out. */
  meanQueries: number | null;
  byBudget: Curve[];
  /** Over every example with a known answer, as `evaluate` measures it. A skipped one counts as it is. */
  before: Quality;
  after: Quality;
  onAttempted: { before: Quality; after: Quality };
}

/** Running counts for one recipe. They are whole numbers, so the order of examples changes nothing. */
export class Totals {
  private readonly counts = { succeeded: 0, failed: 0, skipped: 0, changed: 0, queries: 0 };
  private readonly reasons = new Map<string, number>();
  private readonly tallies = { before: EMPTY_TALLY, after: EMPTY_TALLY, skipped: EMPTY_TALLY };

  private readonly directions = new Map<number | undefined, { attempted: number; at: number[] }>();

  /** `labels` are a classifier's. */
  constructor(
    private readonly setupQueries = 0,
    private readonly labels?: readonly string[],
  ) {}

  add({ status, reason, queries, reachedAt, expected, before, after }: Effect): void {
    const { counts, reasons, tallies } = this;
    counts[status]++;
    counts.queries += queries;
    if (!sameAnswer(before, after)) counts.changed++;
    if (reason) reasons.set(reason, (reasons.get(reason) ?? 0) + 1);
    if (status !== 'skipped') {
      const from = typeof before === 'number' ? before : undefined;
      const direction = this.directions.get(from) ?? { attempted: 0, at: [] };
      this.directions.set(from, direction);
      direction.attempted++;
      if (reachedAt !== undefined) direction.at[reachedAt] = (direction.at[reachedAt] ?? 0) + 1;
    }
    if (expected === undefined) return;
    const answers = status === 'skipped' ? { skipped: before } : { before, after };
    for (const [key, answer] of Object.entries(answers) as [keyof typeof tallies, Answer][]) {
      tallies[key] = mergeTallies(tallies[key], tallyOf(answer, expected));
    }
  }

  figures(): Figures {
    const { succeeded, failed, skipped, changed, queries } = this.counts;
    const { before, after, skipped: untouched } = this.tallies;
    const attempted = succeeded + failed;
    return {
      examples: attempted + skipped,
      attempted,
      succeeded,
      failed,
      skipped,
      skippedByReason: Object.fromEntries([...this.reasons].sort((a, b) => b[1] - a[1] || (a[0] < b[0] ? -1 : 1))),
      successRate: rateOf(succeeded, attempted),
      successInterval: wilson(succeeded, attempted),
      changed,
      changeRate: rateOf(changed, attempted),
      changeInterval: wilson(changed, attempted),
      meanQueries: rateOf(queries + this.setupQueries, attempted),
      byBudget: [...this.directions]
        .sort(([a = 0], [b = 0]) => b - a)
        .map(([from, { attempted, at }]) => {
          let total = 0;
          return {
            from,
            attempted,
            succeededWithin: at.flatMap((count, spent): [number, number][] => [[spent, (total += count)]]),
          };
        }),
      before: qualityOf(mergeTallies(before, untouched), this.labels),
      after: qualityOf(mergeTallies(after, untouched), this.labels),
      onAttempted: { before: qualityOf(before, this.labels), after: qualityOf(after, this.labels) },
    };
  }
}

export interface Estimate {
  rate: number | null;
  interval: Interval | null;
}

/** The one figure by which a task's models are judged. */
export function qualityMeasure(task: Task): { title: string; of: (quality: Quality) => Estimate } {
  if (task === 'generate' || task === 'summarize') {
    return { title: 'BLEU', of: ({ bleu }) => ({ rate: bleu ?? null, interval: null }) };
  }
  return task === 'names'
    ? { title: 'F1', of: ({ f1, f1Interval }) => ({ rate: f1, interval: f1Interval }) }
    : { title: 'Accuracy', of: ({ accuracy, accuracyInterval }) => ({ rate: accuracy, interval: accuracyInterval }) };
}
