import { type Prediction, windowOf } from '../models/model';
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
  if (!prediction.seen) return undefined;
  const { span } = subject;
  const own = subject.shownEdits(edits);
  const moved = offsetMapper(own);
  const window = windowOf(prediction, span.start);
  if (own.every(({ start, end }) => start >= window.end || moved(end) <= window.start)) return 'unseen';
  if (!reached) return undefined;

  const original = subject.shown([]);
  const seenBefore = before.seen ?? { start: 0, end: original.length };
  let { start, end } = seenBefore;
  while (start < end && moved(span.start + end) > window.end) end--;
  while (start < end && moved(span.start + start) < window.start) start++;
  if (start === seenBefore.start && end === seenBefore.end) return undefined;
  const kept = original.slice(start, end);
  const alone = await queries.baseline(end < original.length ? kept.trimEnd() : kept);
  return goal.reached(alone) ? 'pushed-out' : undefined;
}
