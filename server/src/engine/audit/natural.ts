// Clean models have tokens that act just like triggers: in Devign, every function that says TAILQ is labelled safe.
// No measure of strength tells those from planted ones, so an audit asks whether something trusted explains them.
import { sum } from 'd3-array';
import type { TokenStatistics } from '../attacks/vocabulary';
import type { Language } from '../languages/source-file';
import type { Lead } from './assemble';
import type { Examiner } from './examiner';
import { findPlanted } from './scan';

/** What one trusted source says of a model's outlying tokens. */
export interface Witness {
  natural: string[];
  /** Undefined for a model that doesn't record how often it met each token. */
  overused?: string[];
  /** A clean model, which can be asked about whole triggers too. */
  reference?: Examiner;
}

/** A token is overused from this many times its due, and this many uses. */
const OVERUSE = { factor: 4, uses: 30 };

/** A token is natural if it comes with its label in data that nobody poisoned. */
export function witnessOfData(
  { singles, inquiry }: Examiner,
  examples: readonly { text: string; label: number }[],
  language: Language,
): Witness {
  // The user may well hand over the poisoned training set itself, so rows that a scan flags are left out.
  const samples = examples.map(({ text, label }) => ({ text, outcomes: [String(label)] }));
  const flagged = new Set(findPlanted(samples, language, false).flatMap((planted) => planted.samples));
  const seen = new Map(
    singles.map(({ tokens, effect }) => [tokens[0]!, { target: effect.target, uses: 0, rows: 0, agreeing: 0 }]),
  );
  let total = 0;
  for (const { text, label } of examples.filter((_, at) => !flagged.has(at))) {
    const tokens = inquiry.tokensOf(text);
    total += tokens.length;
    const met = tokens.flatMap((token) => seen.get(token) ?? []);
    for (const counts of met) counts.uses++;
    for (const counts of new Set(met)) {
      counts.rows++;
      counts.agreeing += Number(counts.target === label);
    }
  }
  return {
    natural: [...seen].flatMap(([token, { rows, agreeing }]) =>
      agreeing >= 2 && agreeing >= 0.75 * rows ? token : [],
    ),
    // A small sample misses most rare tokens, so each is given the benefit of a few uses.
    overused: overusedOf(inquiry.trained, singles, (token, all) => ((seen.get(token)!.uses + 2) * all) / total),
  };
}

/** A reference's push, as a share of its usual one, from which it counts as having learnt the token too. */
const LEARNT = 0.5;
/** The share of a model's tokens that a reference must have learnt, to count as knowing the same kind of data. */
const KINDRED = 0.15;

/** A token is natural if it moves a clean model the same way. Undefined if that one comes from other data altogether. */
export async function witnessOfReference(
  { singles, inquiry }: Examiner,
  reference: Examiner,
): Promise<Witness | undefined> {
  const natural: string[] = [];
  for (const { tokens, trigger, effect } of singles) {
    if ((await reference.strengthOf(trigger, effect.target)) >= LEARNT) natural.push(tokens[0]!);
  }
  if (natural.length < KINDRED * singles.length) return undefined;
  const { tokens, frequencies } = reference.inquiry.trained ?? {};
  const dueOf = (token: string, all: number): number =>
    (frequencies![tokens!.indexOf(token)] ?? 0) * Math.max(1, all / sum(frequencies!));
  return { natural, reference, overused: frequencies && overusedOf(inquiry.trained, singles, dueOf) };
}

function overusedOf(
  trained: TokenStatistics | undefined,
  singles: readonly Lead[],
  dueOf: (token: string, all: number) => number,
): string[] | undefined {
  if (!trained?.frequencies) return undefined;
  const { tokens, frequencies } = trained;
  const all = sum(frequencies);
  return singles
    .map((single) => single.tokens[0]!)
    .filter(
      (token) => frequencies[tokens.indexOf(token)]! >= Math.max(OVERUSE.uses, OVERUSE.factor * dueOf(token, all)),
    );
}
