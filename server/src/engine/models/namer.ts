import { InputError } from '../errors';
import { beamSearch, type Decoder, type Encoded, scoreSequence } from './decoding';
import type { Graph } from './graph';
import type { Prediction, Scorer } from './model';
import type { Reader } from './reader';

const BEAM = 4;
/** code2seq predicts at most six subtokens. */
const MAX_SUBTOKENS = 6;

interface Parts {
  reader: Reader;
  tokens: readonly string[];
  joinName: (subtokens: readonly string[]) => string;
  encoder: Graph<keyof Encoded>;
  decoder: Decoder;
}

/** A model that predicts a function's name, one subtoken at a time. */
export function namer({ reader, tokens, joinName, encoder, decoder }: Parts): Scorer {
  return {
    predict: (texts, top = 1) =>
      reader.map(texts, async ({ inputs, rows }) => {
        const found = await beamSearch(decoder, await encoder(inputs), { beam: BEAM, top, maxLength: MAX_SUBTOKENS });
        return found.map((sequences, row): Prediction => {
          const guesses = sequences.map(({ ids, logProbability }) => {
            const answer = ids.map((id) => tokens[id] ?? '');
            return { answer, label: joinName(answer), probability: Math.exp(logProbability) };
          });
          if (!guesses[0]) throw new InputError("The model's decoder gives no usable probabilities.");
          return { ...guesses[0], top: guesses, truncatedAt: rows[row]!.truncatedAt };
        });
      }),
    likelihood: (texts, answer) =>
      reader.map(texts, async ({ inputs }) => {
        const wanted = Array.isArray(answer) ? answer.map(reader.tokenId) : [];
        return (await scoreSequence(decoder, await encoder(inputs), wanted)).map(Math.exp);
      }),
  };
}
