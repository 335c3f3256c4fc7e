import type { LanguageRules } from '../languages/language';
import { subtokensOf, SUMMED_SUBTOKENS } from '../models/subtokens';
import type { Random } from '../random';

export const STRATEGIES = ['5-same', '5-diff', 'single', 'natural'] as const;
export type Strategy = (typeof STRATEGIES)[number];

/** How adversarial names are made. */
export interface Naming {
  strategy: Strategy;
  words: readonly string[];
}

/** What programmers end names with. After one strong word, they make a name that passes review: `ftpCount`. */
export const NOUNS = [
  'count',
  'value',
  'index',
  'size',
  'data',
  'state',
  'total',
  'limit',
  'item',
  'info',
  'flag',
  'id',
];

/** Draws in a row that may give nothing new before the vocabulary counts as used up. */
const PATIENCE = 50;

/** Undefined when a model would read other subtokens: in camel case, five times `a` is `aAAAA`, which is two. */
export function nameOf(rules: LanguageRules, subtokens: readonly string[]): string | undefined {
  const name = rules.joinName(subtokens);
  return subtokensOf(name).join() === subtokens.join() ? name : undefined;
}

/** The words over and over, up to `parts` subtokens: `ftpFtpFtpFtpFtp`, or `getFtpGetFtpGet`. */
export function repeatedName(
  rules: LanguageRules,
  words: readonly string[],
  parts = SUMMED_SUBTOKENS,
): string | undefined {
  return nameOf(rules, cycled(words, parts));
}

export function cycled(words: readonly string[], length: number): string[] {
  return Array.from({ length }, (_, index) => words[index % words.length]!);
}

/** Names that spell out a target, the strategy's own first. */
export function targetNames(rules: LanguageRules, target: readonly string[], strategy: Strategy): string[] {
  const lengths = [SUMMED_SUBTOKENS, 3, 1].map((parts) => Math.max(parts, target.length));
  if (!strategy.startsWith('5')) lengths.reverse();
  return [...new Set(lengths)].flatMap((parts) => repeatedName(rules, target, parts) ?? []);
}

/** Distinct random names, for as long as the vocabulary gives new ones. Whether one is free is for the caller to ask. */
export function* strataNames(
  rules: LanguageRules,
  { strategy, words }: Naming,
  random: Random,
): Generator<string, undefined> {
  if (strategy !== '5-diff') {
    for (const word of random.shuffled(words)) {
      const name =
        strategy === 'natural'
          ? nameOf(rules, [word, random.pick(NOUNS)])
          : repeatedName(rules, [word], strategy === 'single' ? 1 : SUMMED_SUBTOKENS);
      if (name) yield name;
    }
    return;
  }
  const seen = new Set<string>();
  for (let misses = 0; misses < PATIENCE; misses++) {
    const subtokens = Array.from({ length: SUMMED_SUBTOKENS }, () => random.pick(words));
    const name = nameOf(rules, subtokens);
    if (!name || seen.has(name)) continue;
    seen.add(name);
    misses = 0;
    yield name;
  }
}
