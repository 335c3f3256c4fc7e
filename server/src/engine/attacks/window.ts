import type { Prediction } from '../models/model';
import { offsetMapper } from '../syntax/edits';
import type { Attempt, Scored } from './scoring';

/** `unseen`: the model never read the edit. `pushed-out`: it flips just as well from losing what the edit displaced. */
export type WindowEffect = 'unseen' | 'pushed-out';

/** What the model's window had to do with an edit's result. It takes at most one prediction, which is not charged. */
export async function windowEffectOf(
  { subject, goal, queries }: Attempt,
  { edits, prediction, reached }: Scored,
  before: Prediction,
): Promise<WindowEffect | undefined> {
  if (prediction.truncatedAt === undefined) return undefined;
  const { span } = subject;
  const own = subject.shownEdits(edits);
  const end = span.start + prediction.truncatedAt;
  if (own.every(({ start }) => start >= end)) return 'unseen';
  if (!reached) return undefined;

  const original = subject.shown([]);
  const moved = offsetMapper(own);
  let kept = Math.min(before.truncatedAt ?? Infinity, original.length);
  const seenBefore = kept;
  while (kept > 0 && moved(span.start + kept) > end) kept--;
  if (kept === seenBefore) return undefined;
  return goal.reached(await queries.baseline(original.slice(0, kept).trimEnd())) ? 'pushed-out' : undefined;
}
