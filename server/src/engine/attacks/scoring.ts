import type { Prediction } from '../models/model';
import type { Candidate, Subject } from './candidates';
import type { Goal } from './goals';
import { BATCH, type Queries } from './queries';

/** A candidate, with what the model says of exactly the text that it gives. */
export interface Scored extends Candidate {
  prediction: Prediction;
  /** Whether that prediction is what the attack wanted. */
  reached: boolean;
}

/** What every search works with. */
export interface Attempt {
  subject: Subject;
  goal: Goal;
  queries: Queries;
}

/** Scores all the candidates, and gives them best first. Equals keep their order. */
export async function rank<C extends Candidate>(
  { subject, goal, queries }: Attempt,
  candidates: readonly C[],
): Promise<(C & Scored)[]> {
  const predictions = await queries.predict(candidates.map(({ edits }) => subject.shown(edits)));
  return candidates
    .map((candidate, at) => ({ ...candidate, prediction: predictions[at]!, reached: goal.reached(predictions[at]!) }))
    .sort(bestFirst(goal));
}

/**
 * Tries candidates in the order given, learning nothing, until the goal is complete or the budget is spent. Batches
 * start at one and double, so an early success is charged for few queries that it didn't need.
 */
export async function blindSearch(
  attempt: Attempt,
  candidates: Iterator<Candidate>,
): Promise<{ best: Scored; reachedAt?: number } | undefined> {
  const { subject, goal, queries } = attempt;
  let best: Scored | undefined;
  let reachedAt: number | undefined;
  for (let size = 1; queries.left > 0 && !(best && goal.complete(best.prediction)); size *= 2) {
    const batch = take(candidates, Math.min(size, BATCH, queries.left));
    if (batch.length === 0) break;
    const contenders = [...(best ? [best] : []), ...(await rank(attempt, batch))].sort(bestFirst(goal));
    best = contenders.find((scored) => scored === best || subject.confirms(scored));
    if (best?.reached) reachedAt ??= queries.spent;
  }
  return best && { best, reachedAt };
}

/** The next few items, leaving the rest to be read later. */
export function take<T>(items: Iterator<T>, count: number): T[] {
  const taken: T[] = [];
  while (taken.length < count) {
    const next = items.next();
    if (next.done) break;
    taken.push(next.value);
  }
  return taken;
}

export function bestFirst(goal: Goal): (a: Scored, b: Scored) => number {
  return (a, b) => Number(b.reached) - Number(a.reached) || goal.progress(b.prediction) - goal.progress(a.prediction);
}
