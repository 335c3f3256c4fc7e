import * as z from 'zod';
import { END, UNKNOWN } from './subtokens';

export const PAD_ID = 0;
export const UNKNOWN_ID = 1;
export const END_ID = 2;

const words = z
  .array(z.string())
  .refine((list) => list[UNKNOWN_ID] === UNKNOWN && list[END_ID] === END, `must start with <pad>, ${UNKNOWN}, ${END}`);

/** `vocabulary.json`. A word's index is its id; a names model's output ids are the first token ids. */
export const vocabularySchema = z
  .object({
    tokens: words,
    frequencies: z.array(z.number().nonnegative()).optional(),
    drift: z.array(z.number().nonnegative()).optional(),
    /** The labels of syntax nodes, for a model that reads paths. */
    nodes: words.optional(),
  })
  .refine(
    ({ tokens, frequencies, drift }) => [frequencies, drift].every((list) => !list || list.length === tokens.length),
    'frequencies and drift need one number for each token',
  );

export type Vocabulary = z.infer<typeof vocabularySchema>;

export type IdOf = (word: string) => number;

export function lookUpIn(list: readonly string[]): IdOf {
  const ids = new Map(list.map((word, id) => [word, id]));
  return (word) => ids.get(word) ?? UNKNOWN_ID;
}

/** A vocabulary that grows as words are met, for extracting a corpus before any model exists. */
export class OpenVocabulary {
  readonly words = ['<pad>', UNKNOWN, END];
  private readonly ids = new Map(this.words.map((word, id) => [word, id]));

  readonly idOf: IdOf = (word) => {
    let id = this.ids.get(word);
    if (id === undefined) this.ids.set(word, (id = this.words.push(word) - 1));
    return id;
  };
}
