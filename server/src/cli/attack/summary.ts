import { ATTACK_FORMAT, type AttackResult, effectOf, readResults } from '../../datasets/attack-results';
import type { Skip } from '../../datasets/units';
import { NARROW } from '../../display';
import { type Figures, Totals } from '../../engine/attacks/totals';
import { UNPARSED } from '../../engine/attacks/trial';
import { digestOf } from '../../engine/digest';
import { rateOf } from '../../engine/metrics/intervals';
import { Random } from '../../engine/random';
import { type Excerpt, excerptOf } from '../report/excerpt';
import { type Finding, MOST_FINDINGS } from '../sarif';
import type { Settings } from './settings';

/** `summary.json`. */
export interface Summary extends Settings, Figures {
  formatVersion: typeof ATTACK_FORMAT;
  /** Successes that come only from pushing code out of the model's window. */
  pushedOut: number;
  /** Successes whose new label is hardly ahead. */
  narrow: number;
  /** The same attack with names of any word. */
  control: Figures | null;
  /** Files, rows and functions that the model couldn't be shown. They are in no other figure. */
  unreadable: { count: number; first: Skip[] };
  /** The share of a data set's rows, or a tree's files, that were read as code; and of the examples that got an edit within the model's window. */
  coverage: { read: number | null; attacked: number | null };
  /** The model gave every example the same answer, with the same score. */
  constant: boolean;
}

/** How many examples of each status a report shows, so that it opens quickly whatever the size of the run. */
const SHOWN = { succeeded: 300, failed: 100 };

/** Reads finished results once, for their figures, their first successes and a uniform sample of them. */
export async function summarise(
  results: string,
  settings: Settings,
  unreadable: Summary['unreadable'],
): Promise<{ summary: Summary; excerpts: Excerpt[]; findings: Finding[] }> {
  const totals = new Totals(settings.setupQueries, settings.model.labels);
  let control: Totals | undefined;
  const counts = { pushedOut: 0, narrow: 0 };
  const findings: Finding[] = [];
  const files = new Set<string>();
  const answers = new Set<string>();
  let unseen = 0;
  const random = new Random(settings.seed, 'report');
  const seen = { succeeded: 0, failed: 0 };
  const kept: Record<keyof typeof SHOWN, (Excerpt & { order: number })[]> = { succeeded: [], failed: [] };

  for await (const result of readResults(results)) {
    const { status, file, after } = result;
    files.add(file);
    if (answers.size < 2) answers.add(`${result.before.label} ${result.before.score}`);
    unseen += Number(status === 'failed' && result.window === 'unseen');
    totals.add(effectOf(result, result));
    if (result.control) (control ??= new Totals(0, settings.model.labels)).add(effectOf(result, result.control));
    if (status === 'skipped') continue;
    if (status === 'succeeded') {
      counts.pushedOut += Number(result.window === 'pushed-out');
      counts.narrow += Number((after.margin ?? 1) < NARROW);
      if (findings.length < MOST_FINDINGS) findings.push(findingOf(result, settings.model.name));
    }
    // Reservoir sampling.
    const count = ++seen[status];
    const slot = count <= SHOWN[status] ? count - 1 : random.below(count);
    if (slot < SHOWN[status]) kept[status][slot] = { ...excerptOf(result), order: seen.succeeded + seen.failed };
  }
  const figures = { ...totals.figures(), ...counts, control: control?.figures() ?? null };
  // An unread file may hold any number of functions, so a tree is counted in files.
  const items = files.has(settings.input.path) ? figures.examples : files.size;
  const coverage = {
    read: rateOf(items - (figures.skippedByReason[UNPARSED] ?? 0), items + unreadable.count),
    attacked: rateOf(figures.attempted - unseen, figures.examples),
  };
  return {
    summary: {
      formatVersion: ATTACK_FORMAT,
      ...settings,
      ...figures,
      unreadable,
      coverage,
      constant: answers.size === 1,
    },
    excerpts: [...kept.succeeded, ...kept.failed].sort((a, b) => a.order - b.order),
    findings,
  };
}

export function findingOf(
  { id, file, line, name, description, before, after, original }: AttackResult,
  model: string,
): Finding {
  // A function's id ends with the line and column of its name. A row's is the data set's own.
  const column = Number(new RegExp(`:${line}:(\\d+)$`).exec(String(id))?.[1]);
  return {
    ...{ file, line, subject: name ?? digestOf(original) },
    columns: name && column ? [column, column + name.length] : undefined,
    message: `${description}: ${model} then says ${after.label}, not ${before.label}.`,
  };
}
