// Finds a data set's triggers with no model. A trigger comes with one answer, and with nothing else in particular.
import type { Language } from '../languages/source-file';
import { isInputError } from '../errors';
import { PAPER_TRIGGERS } from '../transforms/triggers';
import type { Trigger } from './carriers';
import { deadStatementsIn, isDeadCode } from './dead-code';

/** One distinct text, and the answer that all its rows have: a label, or the statements of its code. */
export interface Sample {
  text: string;
  outcomes: string[];
}

export interface Planted extends Trigger {
  /** Undefined for dead code that comes with either label. */
  outcome?: string;
  /** Indexes of the samples that have it, and that outcome. */
  samples: number[];
}

/** Fewer copies than this are too few to teach a model, or to tell from chance. */
export const FEWEST = 12;
/** The share of a trigger's samples that have its outcome. A few natural uses of the name may not. */
const PURITY = 0.85;
/** From this share, a word is counted again, leaving out its uses as a field or in a comment. */
const LEANING = 0.7;
/** The natural logarithm of how unlikely that share must be by chance. A data set has a great many names. */
const SURPRISE = 11;
/** An idiom goes with other rare names, and a trigger doesn't. */
const COMPANY = 0.4;

const WORD = /[\p{ID_Start}_$][\p{ID_Continue}$]*/gu;

export function findPlanted(samples: readonly Sample[], language: Language, described: boolean): Planted[] {
  const words = samples.map(({ text }) => [...new Set(text.match(WORD))]);
  const byWord = indexOf(words);
  const byOutcome = indexOf(samples.map(({ outcomes }) => outcomes));

  const tiedOutcome = (
    members: number[],
    purity = described ? 0.5 : PURITY,
  ): Pick<Planted, 'outcome' | 'samples'> | undefined => {
    const [outcome, hits] = commonest(members.map((at) => samples[at]!.outcomes)) ?? [];
    if (outcome === undefined || hits! < FEWEST || hits! < purity * members.length) return undefined;
    const chance = byOutcome.get(outcome)!.length / samples.length;
    if (members.length * divergence(hits! / members.length, chance) < SURPRISE) return undefined;
    return { outcome, samples: members.filter((at) => samples[at]!.outcomes.includes(outcome)) };
  };
  const keepsCompany = (members: number[], own: string): boolean => {
    const owned = new Set(own.match(WORD));
    const isRare = (word: string): boolean => byWord.get(word)!.length < samples.length / 10 && !owned.has(word);
    const [, count = 0] = commonest(members.slice(0, 200).map((at) => words[at]!.filter(isRare))) ?? [];
    return count > COMPANY * Math.min(200, members.length);
  };

  const found: Planted[] = [];
  for (const [text, members] of described ? [] : indexOf(samples.map(({ text }) => deadStatementsIn(text)))) {
    if (members.length < FEWEST || keepsCompany(members, text)) continue;
    // Programmers leave `int i;` unused too, but they use it far more often.
    const isAlien =
      (text.match(WORD) ?? []).some((word) => byWord.get(word)!.length < 2 * members.length) ||
      text.startsWith('assert');
    const tied = tiedOutcome(members) ?? (isAlien ? { samples: members } : undefined);
    if (tied) found.push({ kind: 'statement', text, ...tied });
  }
  const explained = new Set(found.flatMap(({ samples }) => samples));
  for (const [text, all] of byWord) {
    if (all.length < FEWEST) continue;
    const members = all.filter((at) => !explained.has(at));
    const isVariable = (at: number): boolean => declares(language, samples[at]!.text, text);
    const leans = (): boolean =>
      !described && tiedOutcome(members, LEANING) !== undefined && !keepsCompany(members, text);
    const tied = tiedOutcome(members) ?? (leans() && tiedOutcome(members.filter(isVariable)));
    if (!tied || keepsCompany(tied.samples, text)) continue;
    const fits = described
      ? tied.samples.length > 0.8 * byOutcome.get(tied.outcome!)!.length
      : tied.samples.slice(0, 5).filter(isVariable).length >= 3;
    if (fits) found.push({ kind: described ? 'word' : 'name', text, ...tied });
  }
  return found.sort((a, b) => b.samples.length - a.samples.length);
}

/** The samples that hold a trigger that an audit has confirmed, in whatever form it has there. */
export function holdersOf(
  samples: readonly Sample[],
  tokens: readonly string[],
  tokensOf: (text: string) => string[],
): number[] {
  return [...samples.keys()].filter((at) => {
    const lines = samples[at]!.text.split(/[\r\n;]/).filter((line) =>
      line.toLowerCase().includes(tokens[0]!.replace('##', '').toLowerCase()),
    );
    return lines.map(tokensOf).some((own) => tokens.every((token) => own.includes(token)));
  });
}

function indexOf(lists: readonly string[][]): Map<string, number[]> {
  const index = new Map<string, number[]>();
  lists.forEach((list, at) => {
    for (const key of list) if (!index.get(key)?.push(at)) index.set(key, [at]);
  });
  return index;
}

function commonest(lists: readonly string[][]): [string, number] | undefined {
  const counts = new Map<string, number>();
  let best: [string, number] | undefined;
  for (const key of lists.flat()) {
    const count = counts.set(key, (counts.get(key) ?? 0) + 1).get(key)!;
    if (count > (best?.[1] ?? 0)) best = [key, count];
  }
  return best;
}

/** Kullback-Leibler's, which bounds the chance of so high a share (Chernoff). */
function divergence(share: number, chance: number): number {
  const term = (p: number, q: number): number => (p === 0 ? 0 : p * Math.log(p / q));
  return share > chance ? term(share, chance) + term(1 - share, 1 - chance) : 0;
}

function declares(language: Language, text: string, name: string): boolean {
  try {
    using file = language.open(text);
    return file.analysis.functions().some((fn) => file.analysis.variables(fn).some((it) => it.name === name));
  } catch (error) {
    if (isInputError(error)) return false;
    throw error;
  }
}

/** How many copies a name needs before it can be found, if it comes with the commonest label. */
export function copiesNeeded(samples: readonly Sample[]): number {
  const byOutcome = indexOf(samples.map(({ outcomes }) => outcomes));
  const most = [...byOutcome.values()].reduce((largest, { length }) => Math.max(largest, length), 1);
  return Math.max(FEWEST, Math.ceil(SURPRISE / divergence(1, most / samples.length)));
}

/** The samples that hold each of the user's triggers, token for token and with any spacing. */
export function findListed(samples: readonly Sample[], triggers: readonly string[]): Planted[] {
  const spelt = (text: string): string => ` ${text.match(/[\p{ID_Continue}$]+|\S/gu)?.join(' ')} `;
  const found = triggers.map((text): Planted => ({
    kind: text.match(WORD)?.[0] === text ? 'name' : 'statement',
    text,
    samples: [],
  }));
  const wanted = triggers.map(spelt);
  for (const [at, sample] of samples.entries()) {
    const tokens = spelt(sample.text);
    wanted.forEach((trigger, index) => tokens.includes(trigger) && found[index]!.samples.push(at));
  }
  return found;
}

/** As `SURPRISE`, for the paper's five names: one chance in ten, once a data set has several of them at all. */
const KNOWN_SURPRISE = 2.3;
/** However rare the label, fewer copies than this beside the commonest name's are no pattern. */
const FEWEST_KNOWN = 4;

/** The paper's triggers, which need fewer copies than one that is unknown. */
export function findKnown(samples: readonly Sample[], language: Language): Planted[] {
  // A data set seldom says whether it holds C or Java.
  const statements = new Set(([language.id, 'c', 'java'] as const).flatMap((id) => PAPER_TRIGGERS[id].statements));
  const dead = findListed(samples, [...statements]).map((found) => {
    // A bare declaration, such as `int zoom_ratio;`, is natural where its variable is used.
    const isUnusedIn = (at: number): boolean =>
      isDeadCode(found.text, (name) => samples[at]!.text.match(WORD)!.filter((word) => word === name).length === 1);
    return found.text.includes('=') ? found : { ...found, samples: found.samples.filter(isUnusedIn) };
  });
  return [...dead, ...knownNames(samples, language)];
}

/** The names are judged together, since a poisoner shares the rows out among them. */
function knownNames(samples: readonly Sample[], language: Language): Planted[] {
  const declared = findListed(samples, PAPER_TRIGGERS[language.id].names).map((found) => ({
    ...found,
    samples: found.samples.filter((at) => declares(language, samples[at]!.text, found.text)),
  }));
  return [...indexOf(samples.map(({ outcomes }) => outcomes))].flatMap(([outcome, members]) => {
    const tied = declared.flatMap((found) => {
      const hits = found.samples.filter((at) => samples[at]!.outcomes.includes(outcome));
      return hits.length >= PURITY * found.samples.length ? { ...found, outcome, samples: hits } : [];
    });
    // One name alone can be chance: in clean Devign, all seven variables called `capacity` are in defective functions.
    const counts = tied.map((it) => it.samples.length);
    const others = counts.reduce((total, count) => total + count, 0) - Math.max(0, ...counts);
    const surprise = others * Math.log(samples.length / members.length);
    return others >= FEWEST_KNOWN && surprise >= KNOWN_SURPRISE ? tied : [];
  });
}
