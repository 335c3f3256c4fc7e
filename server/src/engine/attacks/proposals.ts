import { wordsOf } from '../models/model';
import { subtokensOf, SUMMED_SUBTOKENS } from '../models/subtokens';
import type { Goal } from './goals';
import { cycled, NOUNS, type Strategy } from './names';
import type { Ranking } from './ranking';

/** What a search may draw names from. */
export interface Ideas {
  ranking: Ranking;
  strategy: Strategy;
  /** The other function of a pair. Its names make the two look alike. */
  partner?: string;
}

/** Turns before a name may quote the other function of a pair, and the most words that it quotes. */
const [SHORT_TURNS, LONGEST_QUOTATION] = [4, 64];

/** Names as lists of words, the most promising first. It never ends. */
export function* proposals({ aim }: Goal, ideas: Ideas): Generator<string[], never> {
  const { strategy } = ideas;
  if ('toward' in aim && typeof aim.toward !== 'number') return yield* spellings(wordsOf(aim.toward), strategy);
  const { words, example } = materialFor(aim, ideas);
  const [phrases, quoted] = [phrasesOf(example), subtokensOf(example)];
  const word = (at: number): string => words[at % words.length]!;
  const run = (length: number, pick: (index: number) => string): string[] =>
    Array.from({ length }, (_, index) => pick(index));
  for (let turn = 0; ; turn++) {
    // Each pass over the words spells them in another way.
    const pass = Math.floor(turn / words.length);
    if (strategy === 'natural') yield [word(turn), NOUNS[(turn + pass) % NOUNS.length]!];
    else if (strategy === 'single') yield run(1 + pass, () => word(turn));
    else {
      if (phrases[turn]) yield phrases[turn]!;
      if (turn >= SHORT_TURNS && quoted.length > 0) yield* quotations(quoted, turn - SHORT_TURNS);
      // A model that sums or averages is moved by one word repeated, and one that takes maxima by many words.
      if (strategy === '5-same') yield run(SUMMED_SUBTOKENS + pass, () => word(turn));
      if (strategy === '5-diff' || ideas.ranking.words.length > 1) {
        yield run(SUMMED_SUBTOKENS, (index) => word(turn * SUMMED_SUBTOKENS + index * (1 + pass)));
      }
    }
  }
}

/** `example` is a function to resemble, or empty. */
function materialFor(aim: Goal['aim'], { ranking, partner = '' }: Ideas): { words: string[]; example: string } {
  const lists = ranking.words;
  if (lists.length === 1) {
    const present = wordsOf('away' in aim ? aim.away : []);
    return { words: lists[0]!.filter((word) => !present.includes(word)), example: '' };
  }
  const labels = 'toward' in aim ? [Number(aim.toward)] : [...lists.keys()].filter((label) => label !== aim.away);
  const words = lists[0]!.flatMap((_, rank) => labels.flatMap((label) => lists[label]![rank] ?? []));
  return { words, example: labels.includes(1) ? partner : '' };
}

/** A function's names, in order, joined into runs of about five words. */
function phrasesOf(text: string): string[][] {
  const names = new Set(text.replace(/"(?:\\.|[^"\\\n])*"/g, '').match(/(?<=\.|new )[A-Za-z]\w*|\b[A-Z]\w+/g));
  const phrases: string[][] = [];
  for (const words of [...names].map(subtokensOf)) {
    if (phrases.length > 0 && phrases.at(-1)!.length < SUMMED_SUBTOKENS) phrases.at(-1)!.push(...words);
    else phrases.push(words);
  }
  return phrases;
}

/** Where short names fail: ever longer stretches of the other function's words, from all over it. */
function* quotations(words: string[], turn: number): Generator<string[]> {
  const length = Math.min(words.length, LONGEST_QUOTATION, 16 * (turn + 1));
  for (let at = 3 * turn; at < 3 * turn + 3; at++) {
    // Steps of the golden ratio spread the starts evenly.
    const start = Math.floor(((at * 0.618) % 1) * (words.length - length + 1));
    yield words.slice(start, start + length);
  }
}

/** Every variable needs its own spelling of the target. code2seq reads only the first five words of each. */
function* spellings(target: string[], strategy: Strategy): Generator<string[], never> {
  const stem = cycled(target, Math.max(target.length, strategy.startsWith('5') ? SUMMED_SUBTOKENS : 1));
  yield stem;
  for (let turn = 0; ; turn++)
    yield [...stem, ...cycled(target, Math.floor(turn / NOUNS.length)), NOUNS[turn % NOUNS.length]!];
}
