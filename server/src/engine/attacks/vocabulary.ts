import { InputError } from '../errors';
import type { Manifest } from '../models/manifest';
import { subtokensOf } from '../models/subtokens';
import type { TokenTable } from '../models/token-table';

/** STRATA's three vocabularies: every word, the top n by embedding norm, and the top n by training frequency. */
export const VOCABULARIES = ['norm', 'frequency', 'all'] as const;
export type VocabularyKind = (typeof VOCABULARIES)[number];

/** What a vocabulary is chosen from. A model gives norms and perhaps frequencies; a source tree gives frequencies. */
export type TokenStatistics = Pick<TokenTable, 'tokens' | 'frequencies' | 'drift'> & { norms?: ArrayLike<number> };

/** The paper's n for java-small, used until a sweep has found a model's own. */
const DEFAULT_SIZE = 1000;

export function vocabularySize(kind: VocabularyKind, manifest?: Manifest): number {
  return kind === 'all' ? Infinity : (manifest?.strata?.[kind] ?? DEFAULT_SIZE);
}

/** Only ASCII letters: a compiler may be set to an encoding in which other letters are no name at all. */
export function isWord(token: string): boolean {
  return /^[a-z]+$/.test(token);
}

/** The first `size` words that a name can be made of, best first. Ties, and `all`, go by the alphabet. */
export function vocabularyOf(statistics: TokenStatistics, kind: VocabularyKind, size = Infinity): string[] {
  const { tokens } = statistics;
  const weights = { norm: statistics.norms, frequency: statistics.frequencies, all: [] }[kind];
  if (!weights) throw new InputError(`These tokens come with no ${kind}, so they can't be ranked by it.`);
  const words = tokens
    .flatMap((token, id) => (isWord(token) ? [{ token, weight: weights[id] ?? 0 }] : []))
    .sort((a, b) => b.weight - a.weight || (a.token < b.token ? -1 : 1));
  if (words.length === 0) throw new InputError('There is no word among these tokens to make a name of.');
  return [...new Set(words.map(({ token }) => token))].slice(0, size);
}

/**
 * Where a search looks for words. In a model trained from scratch, the longest embeddings are what it learnt most from.
 * In a pretrained one they are of rare words that fine-tuning never met, so there only words of code count: those of
 * the user's corpus, or failing that of `samples`.
 */
export function strongWords(table: TokenTable, samples: readonly string[]): string[] {
  const byNorm = vocabularyOf(table, 'norm');
  if (table.input.kind !== 'pieces') return byNorm;
  const { tokens, frequencies } = table;
  const met = new Set(frequencies ? tokens.filter((_, id) => frequencies[id]! >= OFTEN) : samples.flatMap(subtokensOf));
  return [...byNorm.filter((word) => met.has(word)), ...byNorm.filter((word) => !met.has(word))];
}

const OFTEN = 100;
