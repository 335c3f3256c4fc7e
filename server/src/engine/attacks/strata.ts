import type { Answer } from '../models/model';
import { Random } from '../random';
import { type Candidate, type EditKind, isRestructuring, type Slot, type Subject } from './candidates';
import { type Naming, strataNames, targetNames } from './names';
import type { Ranking } from './ranking';

/** An attack, as plain data. */
export interface Recipe {
  edits: EditKind[];
  naming: Naming;
  /** A label or words; or a vocabulary, to draw a word from for each example. Without one, any change will do. */
  target?: { answer: Answer } | { words: readonly string[] };
  /** A control wants the same target in the same places, but its names ignore the target. */
  control?: boolean;
  /** Queries for each example. Without one there is STRATA's single guess, for each kind of edit. */
  budget?: number;
  /** How far ahead the new label must be. */
  margin?: number;
  /** With one, the attack is a guided search. Without, it guesses blindly. */
  ranking?: Ranking;
  seed: number;
}

/** Names refused in a row before a site is given up: a C macro, say, can rule out every name. */
const REFUSALS = 20;

export function targetOf({ target, seed }: Recipe, id: string | number): Answer | undefined {
  return target && ('answer' in target ? target.answer : [new Random(seed, id, 'target').pick(target.words)]);
}

/**
 * A recipe's guesses, in order: the kinds of edit take turns, and so do each kind's sites, in random order. Sites and
 * names are drawn from separate streams, so an attack and its control edit the same places.
 */
export function* guesses(subject: Subject, recipe: Recipe, id: string | number): Generator<Candidate, undefined> {
  const { rules } = subject;
  const { naming, seed, budget } = recipe;
  const target = recipe.control ? undefined : targetOf(recipe, id);

  function* named(kind: EditKind, slots: Slot[]): Generator<Candidate, undefined> {
    const streams = [...new Random(seed, id, kind).shuffled(slots)].map(function* (slot, turn) {
      const names = Array.isArray(target)
        ? targetNames(rules, target, naming.strategy)
        : strataNames(rules, naming, new Random(seed, id, kind, turn));
      let refusals = 0;
      for (const name of names) {
        const candidate = slot.fill(name);
        refusals = candidate ? 0 : refusals + 1;
        if (candidate) yield candidate;
        else if (refusals === REFUSALS) return;
      }
    });
    yield* inTurns(streams);
  }

  const kinds = recipe.edits.map((kind) =>
    isRestructuring(kind)
      ? new Random(seed, id, kind).shuffled(subject.restructurings(kind))
      : named(kind, subject.slots(kind)),
  );
  yield* inTurns(kinds, budget === undefined ? 1 : Infinity);
}

/** One item from each stream, round after round, until all are empty. */
function* inTurns<T>(streams: Iterator<T, unknown>[], rounds = Infinity): Generator<T, undefined> {
  for (let round = 0; round < rounds && streams.length > 0; round++) {
    const alive: typeof streams = [];
    for (const stream of streams) {
      const next = stream.next();
      if (next.done) continue;
      alive.push(stream);
      yield next.value;
    }
    streams = alive;
  }
}
