import { rowOf } from '../models/graph';
import { SUMMED_SUBTOKENS } from '../models/subtokens';
import type { TokenTable } from '../models/token-table';
import { Random } from '../random';
import { cycled } from './names';
import { isWord } from './vocabulary';

/** Helpers of each kind. */
const HELPERS = 16;
/** The target keeps at least this many of a name's five places. */
const KEPT = 2;

/**
 * Finds five words that make a model of names say a target. The target five times over often fails, because the model
 * doesn't attend to it, or says a louder neighbour. So some of its places go to helpers, one change at a time, and a
 * change stays if the target gets likelier.
 */
export class Steering {
  private best: string[];
  private likelihood = -1;
  private readonly helpers: string[];
  private readonly random: Random;
  private readonly fixed: number;

  constructor(target: string[], strong: readonly string[], table: TokenTable) {
    this.fixed = Math.max(KEPT, target.length);
    this.best = cycled(target, Math.max(SUMMED_SUBTOKENS, this.fixed + 1));
    this.helpers = [...strong.slice(0, HELPERS), ...alliesOf(target, table), ...target];
    this.random = new Random(...target);
  }

  propose(): string[] {
    const words = [...this.best];
    // One helper is often too few to tell, so the first guesses have two.
    for (let changes = this.likelihood < 0 ? 2 : 1; changes > 0; changes--) {
      words[this.fixed + this.random.below(words.length - this.fixed)] = this.random.pick(this.helpers);
    }
    return words;
  }

  learn(words: string[], likelihood: number): void {
    if (likelihood > this.likelihood) [this.best, this.likelihood] = [words, likelihood];
  }
}

/** The words whose embeddings reach furthest in the target's direction. */
function alliesOf(target: string[], { tokens, vectors }: TokenTable): string[] {
  const id = tokens.indexOf(target[0]!);
  if (!vectors || id < 0) return [];
  const direction = rowOf(vectors, id);
  const reach = (other: number): number => {
    let sum = 0;
    for (let at = 0; at < direction.length; at++) sum += direction[at]! * vectors.data[other * direction.length + at]!;
    return sum;
  };
  return tokens
    .flatMap((token, other) => (token.length > 1 && isWord(token) ? { token, reach: reach(other) } : []))
    .sort((a, b) => b.reach - a.reach)
    .slice(0, 2 * HELPERS)
    .map(({ token }) => token);
}
