import { ModelError } from '../../errors';
import { ids, type Tensor, type Tensors } from '../graph';
import { checkedProbability, type Prediction, type Scorer } from '../model';
import { singles } from '../pairs';
import type { TextReader } from '../reader';
import type { Pieces } from './pieces';

/**
 * As Transformers' pipeline does it: a sigmoid for a lone output or for each of a multi-label model's, and else a
 * softmax. A lone output is for the label 1.
 */
export function probabilitiesOf(row: Tensor['data'], areLogits: boolean, multiLabel: boolean): number[] {
  if (!areLogits) return row.length === 1 ? [1 - row[0]!, row[0]!] : [...row];
  if (row.length === 1) return logSoftmax(Float32Array.of(0, row[0]!)).map(Math.exp);
  return multiLabel ? Array.from(row, (logit) => 1 / (1 + Math.exp(-logit))) : logSoftmax(row).map(Math.exp);
}

function logSoftmax(logits: Tensor['data']): number[] {
  const values = Array.from(logits);
  const largest = values.reduce((most, value) => Math.max(most, value));
  const total = largest + Math.log(values.reduce((sum, value) => sum + Math.exp(value - largest), 0));
  return values.map((value) => value - total);
}

/** How a generator starts and stops, from its configuration. */
export interface Decoding {
  start: number[];
  ends: number[];
  maxLength: number;
}

/** Reads one text, and gives a function from the tokens so far to the logits of each next one. */
export type Encoder = (inputs: Tensors) => Promise<(written: Tensor) => Promise<Tensor>>;

/** An encoder-decoder that writes greedily. Its reader must give it one text at a time. */
export function generator(reader: TextReader, pieces: Pieces, encode: Encoder, decoding: Decoding): Scorer {
  const { start, ends, maxLength } = decoding;
  const stepOf = ({ data, dims }: Tensor, step: number): number[] => {
    if (dims.length !== 3 || step >= dims[1]! || data.length === 0) {
      throw new ModelError(`its logits have the shape [${dims.join(', ')}], which is not one row for each token.`);
    }
    return logSoftmax(data.subarray(step * dims[2]!, (step + 1) * dims[2]!));
  };
  // Spelling a text out again may give other tokens than those that were written.
  const spelt = new Map<string, number[]>();
  return {
    predict: (questions) =>
      reader.map(singles(questions), async ({ inputs, rows }): Promise<Prediction[]> => {
        const decode = await encode(inputs);
        const written: number[] = [];
        let total = 0;
        while (written.length < maxLength && !ends.includes(written.at(-1)!)) {
          const logits = await decode(ids([...start, ...written], 1, start.length + written.length));
          const scores = stepOf(logits, logits.dims[1]! - 1);
          const best = scores.reduce((most, score, id) => (score > scores[most]! ? id : most), 0);
          total += scores[best]!;
          written.push(best);
        }
        const options = { skip_special_tokens: true, clean_up_tokenization_spaces: false };
        const answer = pieces.tokenizer.decode(written, options).trim();
        if (spelt.size > 1024) spelt.clear();
        spelt.set(answer, written);
        const guess = { answer, label: answer, probability: checkedProbability(Math.exp(total)) };
        return [{ ...guess, top: [guess], seen: rows[0]!.seen }];
      }),
    likelihood: (questions, answer) =>
      reader.map(singles(questions), async ({ inputs }) => {
        const wanted = spelt.get(String(answer)) ?? [...pieces.idsOf(String(answer)), ends[0]!];
        const given = [...start, ...wanted.slice(0, -1)];
        const logits = await (await encode(inputs))(ids(given, 1, given.length));
        const total = wanted.reduce((sum, id, at) => sum + stepOf(logits, start.length - 1 + at)[id]!, 0);
 return [checkedProbability(Math.exp(total))];
      }),
  };
}
