import type { Language } from '../languages/source-file';
import { logOdds, type Model } from '../models/model';
import { pairedWith } from '../models/pairs';
import { SUMMED_SUBTOKENS } from '../models/subtokens';
import { FunctionSubject } from './function-subject';
import { repeatedName } from './names';
import { Queries, type QueryOptions } from './queries';

/** What a search knows of a model before it sees an example. It is plain data, and the same for every example. */
export interface Ranking {
  /** For each label, the words that push towards it most. A model without labels has one list, by norm. */
  words: string[][];
  /** What it cost to find out. */
  queries: number;
}

/** Each round asks about the best words so far, in one more function. */
const ROUNDS = [192, 24, 12];
const KEPT = 64;

/**
 * Norms say which words are strong, and a few queries say which way each one pushes. `byNorm` is the model's words,
 * and `carriers` are functions with a variable to give them to.
 */
export async function rankWords(
  model: Model,
  language: Language,
  byNorm: readonly string[],
  carriers: readonly string[],
  options?: QueryOptions,
): Promise<Ranking> {
  const { manifest } = model;
  const usable = byNorm.filter((word) => word.length > 1);
  if (!('labels' in manifest)) return { words: [usable.slice(0, 4 * KEPT)], queries: 0 };

  const pushes = manifest.labels.map(() => new Map<string, number[]>());
  const mean = (values: number[]): number => values.reduce((sum, value) => sum + value) / values.length;
  // A word that has lasted more rounds comes first.
  const best = (push: Map<string, number[]>): string[] =>
    [...push].sort(([, a], [, b]) => b.length - a.length || mean(b) - mean(a)).map(([word]) => word);
  let spent = 0;
  for (const [round, size] of ROUNDS.entries()) {
    const carrier = carriers[round % carriers.length]!;
    using file = language.open(carrier);
    const subject = new FunctionSubject(file, file.analysis.functions()[0]!);
    const [slot] = subject.slots('rename').sort((a, b) => b.mentions.length - a.mentions.length);
    const lists = pushes.map((push) => (round === 0 ? usable : best(push)).slice(0, size));
    const words = [...new Set(lists.flat())];
    const texts = words.map((word) => {
      const name = repeatedName(language.rules, [word], SUMMED_SUBTOKENS) ?? word;
      return subject.shown(slot!.mentions.map((span) => ({ ...span, text: name })));
    });
    const queries = new Queries(manifest.task === 'clone' ? pairedWith(model, carrier) : model, options);
    const predictions = await queries.predict(texts);
    spent += queries.spent;
    pushes.forEach((push, label) => {
      for (const word of lists[label]!) {
        push.set(word, [...(push.get(word) ?? []), logOdds(predictions[words.indexOf(word)]!, label)]);
      }
    });
  }
  return { words: pushes.map((push) => best(push).slice(0, KEPT)), queries: spent };
}
