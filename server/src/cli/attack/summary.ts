import { ATTACK_FORMAT, type AttackResult, effectOf } from '../../datasets/attack-results';
import { readLines } from '../../datasets/json-lines';
import type { Skip } from '../../datasets/units';
import type { Strategy } from '../../engine/attacks/names';
import { type Figures, Totals } from '../../engine/attacks/totals';
import type { VocabularyKind } from '../../engine/attacks/vocabulary';
import type { Manifest } from '../../engine/models/manifest';
import { Random } from '../../engine/random';
import { type Excerpt, excerptOf } from '../report/excerpt';
import type { RecipeOptions } from './recipes';

/** All that a run's results depend on. */
export interface Settings extends RecipeOptions {
  version: string;
  model: Pick<Manifest, 'name' | 'task' | 'language'> & { hash: string };
  input: { path: string; hash: string };
  limit?: number;
  names: { strategy: Strategy; vocabulary: VocabularyKind; size: number; source: string };
}

/** `summary.json`. */
export interface Summary extends Settings, Figures {
  formatVersion: typeof ATTACK_FORMAT;
  /** Successes whose text runs past the model's window, where an edit can work just by pushing code out of it. */
  succeededTruncated: number;
  /** The same attack with names of any word. */
  control: Figures | null;
  /** Files, rows and functions that the model couldn't be shown. They are in no other figure. */
  unreadable: { count: number; first: Skip[] };
}

/** How many examples of each status a report shows, so that it opens quickly whatever the size of the run. */
const SHOWN = { succeeded: 300, failed: 100 };

/** Reads finished results once, for their figures and a uniform sample of them. */
export async function summarise(
  results: string,
  settings: Settings,
  unreadable: Summary['unreadable'],
): Promise<{ summary: Summary; excerpts: Excerpt[] }> {
  const totals = new Totals();
  let control: Totals | undefined;
  let succeededTruncated = 0;
  const random = new Random(settings.seed, 'report');
  const seen = { succeeded: 0, failed: 0 };
  const kept: Record<keyof typeof SHOWN, (Excerpt & { order: number })[]> = { succeeded: [], failed: [] };

  for await (const { bytes } of readLines(results, Infinity)) {
    const result = JSON.parse(bytes!.toString()) as AttackResult;
    const { status } = result;
    totals.add(effectOf(result, result));
    if (result.control) (control ??= new Totals()).add(effectOf(result, result.control));
    if (status === 'skipped') continue;
    if (status === 'succeeded' && result.after.truncated) succeededTruncated++;
    // Reservoir sampling.
    const count = ++seen[status];
    const slot = count <= SHOWN[status] ? count - 1 : random.below(count);
    if (slot < SHOWN[status]) kept[status][slot] = { ...excerptOf(result), order: seen.succeeded + seen.failed };
  }
  const figures = { ...totals.figures(), succeededTruncated, control: control?.figures() ?? null };
  return {
    summary: { formatVersion: ATTACK_FORMAT, ...settings, ...figures, unreadable },
    excerpts: [...kept.succeeded, ...kept.failed].sort((a, b) => a.order - b.order),
  };
}
