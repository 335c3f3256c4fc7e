import { ModelError } from '../errors';
import { beamSearch, type Decoder, type Encoded, scoreSequence, type Search } from './decoding';
import type { Graph } from './graph';
import { type Answer, checkedProbability, type Guess, type Prediction, type Scorer } from './model';
import { singles } from './pairs';
import type { Reader } from './reader';
import { joinWords, wordSequence } from './words';

/** How a task's answers are searched for, and spelt in a model's tokens. */
export interface Spelling {
  search: Search;
  /** A wider beam, to find other answers than the best. */
  runnersUp?: number;
  read(tokens: string[]): Omit<Guess, 'probability'>;
  spell(answer: Answer): string[];
}

export function nameSpelling(joinName: (subtokens: readonly string[]) => string): Spelling {
  return {
    // Greedy, as in code2seq, which predicts at most six subtokens. A beam is slower and no better.
    search: { beam: 1, maxLength: 6, bonus: 0 },
    runnersUp: 4,
    read: (answer) => ({ answer, label: joinName(answer) }),
    spell: (answer) => (Array.isArray(answer) ? answer : []),
  };
}

export const CODE_SPELLING: Spelling = {
  // The bonus is the one that gave the best BLEU on CONCODE's validation split.
  search: { beam: 5, maxLength: 160, bonus: 0.3 },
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
  const { search, runnersUp: beam } = spelling;
  return {
    predict: async (questions, top = 1) =>
      reader.map(singles(questions), async ({ inputs, rows }) => {
        const encoded = await encoder(inputs);
        const found = await beamSearch(decoder, encoded, search);
        const others = top > 1 && beam ? await beamSearch(decoder, encoded, { ...search, beam }) : [];
        return found.map((best, row): Prediction => {
          const runnersUp = others[row]?.filter(({ ids }) => String(ids) !== String(best[0]?.ids)) ?? [];
          const sequences = [...best.slice(0, 1), ...runnersUp].slice(0, top);
          const guesses = sequences.map(({ ids, logProbability }) => ({
            ...spelling.read(ids.map((id) => tokens[id] ?? '')),
            probability: checkedProbability(Math.exp(logProbability)),
          }));
          if (!guesses[0]) throw new ModelError('its decoder gives no usable probabilities.');
          return { ...guesses[0], top: guesses, seen: rows[row]!.seen };
        });
      }),
    likelihood: async (questions, answer) =>
      reader.map(singles(questions), async ({ inputs }) => {
        const wanted = spelling.spell(answer).map(reader.tokenId);
        return (await scoreSequence(decoder, await encoder(inputs), wanted)).map(Math.exp).map(checkedProbability);
      }),
  };
}
