import { InputError } from '../errors';
import type { Verdict } from './classifier';
import { type Graph, rowsOf, type Tensor } from './graph';
import type { Model, Question } from './model';
import type { TextReader } from './reader';

/** Makes a model of pairs a model of one text, which it reads as the second of a pair. Any attack can then use it. */
export function pairedWith(model: Model, first: string): Model {
  const paired = (questions: readonly Question[]): Question[] => singles(questions).map((second) => [first, second]);
  return {
    ...model,
    predict: (questions, top) => model.predict(paired(questions), top),
    likelihood: (questions, answer) => model.likelihood(paired(questions), answer),
  };
}

export function singles(questions: readonly Question[]): readonly string[] {
  if (questions.every((question) => typeof question === 'string')) return questions;
  throw new InputError('This model reads one function at a time, and was given a pair.');
}

export function pairs(questions: readonly Question[]): readonly (readonly [string, string])[] {
  if (questions.every((question) => typeof question !== 'string')) return questions;
  throw new InputError('This model compares two functions, and was given one.');
}

/** Scores pairs with an encoder that reads each distinct function once, and a head that compares two of its vectors. */
export function siamese(reader: TextReader, encoder: Graph<'vectors'>, head: Graph<'probabilities'>) {
  return async (questions: readonly Question[]): Promise<Verdict[]> => {
    const asked = pairs(questions);
    if (asked.length === 0) return [];
    const texts = [...new Set(asked.flat())];
    const encoded = await reader.map(texts, async ({ inputs, rows }) => {
      const { vectors } = await encoder(inputs);
      return rowsOf(vectors, rows.length).map((vector, at) => ({ vector, seen: rows[at]!.seen }));
    });
    const byText = new Map(texts.map((text, index) => [text, encoded[index]!]));
    const width = encoded[0]!.vector.length;
    const side = (index: 0 | 1): Tensor => {
      const data = new Float32Array(asked.length * width);
      asked.forEach((pair, row) => data.set(byText.get(pair[index])!.vector, row * width));
      return { data, dims: [asked.length, width] };
    };
    const { probabilities } = await head({ first: side(0), second: side(1) });
    return rowsOf(probabilities, asked.length).map((row, at) => ({
      probabilities: [...row],
      seen: byText.get(asked[at]![1])!.seen,
    }));
  };
}
