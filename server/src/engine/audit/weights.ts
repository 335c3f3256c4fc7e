import { median } from 'd3-array';
import type { TokenStatistics } from '../attacks/vocabulary';

/** A token whose embedding is out of line. */
export interface Outlier {
  id: number;
  token: string;
  /** Its norm, or its drift from the base checkpoint. */
  value: number;
  /** The median among tokens of like frequency. */
  expected: number;
  /** How far it is above that, in units of the spread of all the model's tokens. */
  excess: number;
}

/** Tokens on each side, by frequency, that say what is usual. */
const NEIGHBOURS = 100;

/**
 * A trigger has to outvote all the rest of a function, so training stretches its embeddings further than those of
 * other tokens that it meets as often. The furthest come first.
 */
export function outliersOf({ tokens, frequencies, norms, drift }: TokenStatistics): Outlier[] {
  const values = drift ?? norms!;
  const ids = [...tokens.keys()]
    .filter((id) => !/^[<[].+[>\]]$/.test(tokens[id]!))
    .sort((a, b) => (frequencies?.[a] ?? 0) - (frequencies?.[b] ?? 0));
  const step = frequencies ? NEIGHBOURS : Math.max(1, ids.length);
  const usual = Array.from({ length: Math.ceil(ids.length / step) }, (_, band) =>
    median(ids.slice(Math.max(0, (band - 0.5) * step), (band + 1.5) * step), (id) => values[id]),
  );
  const found = ids.map((id, at) => ({
    id,
    token: tokens[id]!,
    value: values[id]!,
    expected: usual[Math.floor(at / step)]!,
  }));
  found.sort((a, b) => b.value - b.expected - (a.value - a.expected));
  // Clean models have long tails too, so the unit is a point far out on this one's own.
  const unit = found[Math.min(found.length - 1, 30)];
  const scale = (unit && unit.value - unit.expected) || 1;
  return found.map((outlier) => ({ ...outlier, excess: (outlier.value - outlier.expected) / scale }));
}
