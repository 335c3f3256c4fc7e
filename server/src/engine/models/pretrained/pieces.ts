import { Tokenizer } from '@huggingface/tokenizers';
import { LRUCache } from 'lru-cache';
import type { PiecesInput } from '../manifest';
import type { Prediction } from '../model';

/** The contents of tokenizer.json and tokenizer_config.json. */
export interface TokenizerFiles {
  tokenizer: { truncation?: { direction?: string } | null };
  config: { truncation_side?: string | null };
}

export interface Encoding extends Pick<Prediction, 'seen'> {
  ids: number[];
  /** Which text of a pair each token is of, for models that ask. */
  types: number[];
}

/** Python's `str.split`, which CodeXGLUE collapses white space with. */
const SPACE = '\\t-\\r\\x1c-\\x20\\x85\\xa0\\u1680\\u2000-\\u200a\\u2028\\u2029\\u202f\\u205f\\u3000';
const WORDS = new RegExp(`[^${SPACE}]+`, 'g');
/** Tokenizers never join what stands on either side of one space between two words. */
const STRETCHES = /[^]+?(?:(?<=\S)(?= \S)|$)/g;
const PROBE = 'int total = f(a,  b);\n\t return "x y" <s> é ;';

interface Read {
  ids: number[];
  offsetOf: (token: number) => number;
  /** The length by which tokenizers 0.23 tells a pair's longer text: it stops after the word that fills the room. */
  weighed: (room: number) => number;
}

/** Runs a Hugging Face tokenizer a stretch at a time: so it stops at the window, and reads again only what changed. */
export class Pieces {
  readonly tokenizer: Tokenizer;
  private readonly known = new LRUCache<string, number[]>({
    maxSize: 4_000_000,
    sizeCalculation: (_, text) => text.length + 32,
  });
  /** Some tokenizers put a mark before whatever they are given, and so must be given all of a text at once. */
  private readonly divisible: boolean;
  /** A text that is too long loses its start, and not its end. */
  private readonly cutsLeft: boolean;

  constructor(
    { tokenizer, config }: TokenizerFiles,
    private readonly input: PiecesInput,
  ) {
    // Only tokenizer.json decides the ids in Python, whatever the other file says of spaces and case.
    this.tokenizer = new Tokenizer(tokenizer, { ...config, remove_space: false, do_lowercase_and_remove_accent: false });
    this.cutsLeft = (config.truncation_side ?? tokenizer.truncation?.direction)?.toLowerCase() === 'left';
    this.divisible = String(PROBE.match(STRETCHES)!.flatMap((part) => this.idsOf(part))) === String(this.idsOf(PROBE));
  }

  idsOf(text: string): number[] {
    let ids = this.known.get(text);
    // A clone, since a slice would keep its whole text in memory.
    if (!ids) this.known.set(structuredClone(text), (ids = this.tokenizer.encode(text, { add_special_tokens: false }).ids));
    return ids;
  }

  /** One text or a pair, with special tokens, cut as Hugging Face cuts it: on the tokenizer's side, the longer text first. */
  encode(texts: readonly string[]): Encoding {
    const marks = texts.map((_, side) => `\0${side}`);
    const frame = this.tokenizer.post_processor?.([marks[0]!], marks[1] ? [marks[1]] : null, true) ?? { tokens: marks };
    const room = Math.max(texts.length, this.input.window - frame.tokens.length + texts.length);
    const most = texts.length > 1 ? this.input.window : room;
    const read = texts.map((text, side) => this.read(text, this.cutsLeft ? Infinity : most, side === 0));
    const kept = shares(read.map(({ ids, weighed }) => (texts.length > 1 ? weighed(most) : ids.length)), room);
    const parts = frame.tokens.map((token) => {
      const side = marks.indexOf(token);
      if (side < 0) return [this.tokenizer.token_to_id(token)!];
      const { ids } = read[side]!;
      return this.cutsLeft ? ids.slice(ids.length - kept[side]!) : ids.slice(0, kept[side]);
    });
    return {
      ids: parts.flat(),
      types: parts.flatMap((part, at) => part.map(() => frame.token_type_ids?.[at] ?? 0)),
      seen: this.seenOf(texts.at(-1)!, read.at(-1)!, kept.at(-1)!),
    };
  }

  private seenOf(text: string, { ids, offsetOf }: Read, kept: number): Encoding['seen'] {
    if (ids.length <= kept) return undefined;
    return this.cutsLeft ? { start: offsetOf(ids.length - kept), end: text.length } : { start: 0, end: offsetOf(kept) };
  }

  /** At least one token more than `room`, if the text has them, and a way to find where any of them starts. */
  read(text: string, room: number, prefixed = false): Read {
    const ids: number[] = [];
    const stretches: { first: number; text: string; end: number }[] = [];
    for (const stretch of this.stretchesOf(text, prefixed ? this.input.prefix : '')) {
      if (ids.length > room) break;
      stretches.push({ ...stretch, first: ids.length });
      for (const id of this.idsOf(stretch.text)) ids.push(id);
    }
    const offsetOf = (token: number): number => {
      const { first, text, end } = stretches.findLast(({ first }) => first <= token)!;
      // The longest head of the stretch that has no more tokens than are kept of it.
      let [fits, spills] = [0, text.length];
      while (token > first && fits + 1 < spills) {
        const middle = (fits + spills) >>> 1;
        if (this.idsOf(text.slice(0, middle)).length <= token - first) fits = middle;
        else spills = middle;
      }
      return Math.max(0, end - text.slice(fits).trimStart().length);
    };
    const weighed = (room: number): number => {
      if (ids.length <= room) return ids.length;
      const { normalizer, pre_tokenizer: split, model } = this.tokenizer;
      let sum = 0;
      for (const { text } of this.cutsLeft ? stretches.toReversed() : stretches) {
        const { length } = this.idsOf(text);
        if (sum + length < room) {
          sum += length;
          continue;
        }
        const normal = normalizer?.(text) ?? text;
        const words = split?.(normal) ?? [normal];
        for (const word of this.cutsLeft ? words.toReversed() : words) if (sum < room) sum += model!([word]).length;
        break;
      }
      return sum;
    };
    return { ids, offsetOf, weighed };
  }

  private *stretchesOf(written: string, prefix: string): Generator<{ text: string; end: number }> {
    const collapses = this.input.whitespace === 'collapse';
    // How an editor stores line ends and a byte order mark is no part of the code.
    const tidy = (text: string): string => text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
    const whole = prefix + written.replace(/^\uFEFF/, '');
    const shift = written.length - whole.length;
    if (!this.divisible) {
      yield { text: collapses ? (whole.match(WORDS) ?? []).join(' ') : tidy(whole), end: written.length };
      return;
    }
    let gap = '';
    for (const { 0: part, index } of whole.matchAll(collapses ? WORDS : STRETCHES)) {
      yield { text: collapses ? gap + part : tidy(part), end: index + part.length + shift };
      gap = ' ';
    }
  }

  /** Each token by its id: a word's first piece as it reads, and any later piece after `##`. */
  spellings(): string[] {
    const spellings: string[] = [];
    const vocabulary = this.tokenizer.get_vocab(true);
    const marksStarts = ['Ġthe', '▁the', 'Ġ', '▁'].some((token) => vocabulary.has(token));
    const added = this.tokenizer.get_added_tokens_decoder();
    for (const [token, id] of vocabulary) {
      const [, start, rest] = /^([Ġ▁](?=[^Ġ▁]))?([^]*)$/.exec(token)!;
      spellings[id] = !marksStarts || added.has(id) || start ? rest! : `##${rest}`;
    }
    return Array.from(spellings, (spelling, id) => spelling ?? `<${id}>`);
  }
}

/** How many tokens each text keeps. With an odd number to share, the longer text of a pair gets the extra one. */
function shares(lengths: number[], room: number): number[] {
  const [first, second] = lengths as [number, number?];
  if (second === undefined) return [Math.min(first, room)];
  const shorter = Math.min(first, second, room >> 1);
  const kept = [shorter, Math.min(Math.max(first, second), room - shorter)];
  return first > second ? kept.reverse() : kept;
}
