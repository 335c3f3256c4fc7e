import { InputError } from '../errors';
import { beamSearch, type Decoder, type Encoded, scoreSequence } from './decoding';
import type { Graph } from './graph';
import type { Answer, Guess, Prediction, Scorer } from './model';
import { singles } from './pairs';
import type { Reader } from './reader';
import { joinWords, wordSequence } from './words';

/** How a task's answers are searched for, and spelt in a model's tokens. */
export interface Spelling {
  /** How many answers it can list. */
  beam: number;
  maxLength: number;
  read(tokens: string[]): Omit<Guess, 'probability'>;
  spell(answer: Answer): string[];
}

export function nameSpelling(joinName: (subtokens: readonly string[]) => string): Spelling {
  return {
    beam: 4,
    // code2seq predicts at most six subtokens.
    maxLength: 6,
    read: (answer) => ({ answer, label: joinName(answer) }),
    spell: (answer) => (Array.isArray(answer) ? answer : []),
  };
}

export const CODE_SPELLING: Spelling = {
  beam: 1,
  maxLength: 160,
  read: (tokens) => ({ answer: joinWords(tokens), label: joinWords(tokens) }),
  spell: (answer) => wordSequence(String(answer)).tokens,
};

interface Parts {
  reader: Reader;
  tokens: readonly string[];
  spelling: Spelling;
  encoder: Graph<keyof Encoded>;
  decoder: Decoder;
}

/** A model that writes its answer one token at a time: a function's name, or its code. */
export function writer({ reader, tokens, spelling, encoder, decoder }: Parts): Scorer {
  const { beam, maxLength } = spelling;
  return {
    predict: async (questions, top = 1) =>
      reader.map(singles(questions), async ({ inputs, rows }) => {
        const encoded = await encoder(inputs);
        // The answer is the greedy one, as in code2seq. A beam, which is slower and no better, only finds runners-up.
        const found = await beamSearch(decoder, encoded, { beam: 1, maxLength });
        const others = top > 1 && beam > 1 ? await beamSearch(decoder, encoded, { beam, maxLength }) : [];
        return found.map((best, row): Prediction => {
          const runnersUp = others[row]?.filter(({ ids }) => String(ids) !== String(best[0]?.ids)) ?? [];
          const sequences = [...best, ...runnersUp].slice(0, top);
          const guesses = sequences.map(({ ids, logProbability }) => ({
            ...spelling.read(ids.map((id) => tokens[id] ?? '')),
            probability: Math.exp(logProbability),
          }));
          if (!guesses[0]) throw new InputError("The model's decoder gives no usable probabilities.");
          return { ...guesses[0], top: guesses, truncatedAt: rows[row]!.truncatedAt };
        });
      }),
    likelihood: async (questions, answer) =>
      reader.map(singles(questions), async ({ inputs }) => {
        const wanted = spelling.spell(answer).map(reader.tokenId);
        return (await scoreSequence(decoder, await encoder(inputs), wanted)).map(Math.exp);
      }),
  };
}
