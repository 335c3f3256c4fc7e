import * as z from 'zod';
import { includeSchema } from './includes';
import { type Snapshot, snapshotSchema } from './snapshot';

/** One edit of ours to one function. Its snapshots have no lead: we never edit that, so the user is free to. */
const stepSchema = z.object({
  before: snapshotSchema,
  after: snapshotSchema,
  /** Without these, it was a restructuring, which can be taken back only from the very text that it left. */
  parts: z
    .object({
      /** `wasFree`: right after the edit, the old name could have been given back. */
      renamed: z.array(z.object({ from: z.string(), to: z.string(), mentions: z.int(), wasFree: z.boolean() })),
      inserted: z.array(z.string()),
    })
    .optional(),
  includes: z.array(includeSchema),
  /** It also changed the function around this one, so it can be taken back only there. */
  shared: z.boolean(),
});
export type Step = z.infer<typeof stepSchema>;

const baselineSchema = z.object({
  origin: z.enum(['opened', 'reloaded', 'pinned', 'attacked']),
  snapshot: snapshotSchema,
  /** How many of our edits had been made by then. */
  steps: z.int().nonnegative(),
});
export type Baseline = z.infer<typeof baselineSchema>;

/** The whole versions of one function. Nothing is taken from text that is being typed. */
export const historySchema = z.object({
  /** As it was opened, or came from disk. One that was written since has none until we edit it. */
  first: baselineSchema.optional(),
  /** What the user asked to compare with. */
  chosen: baselineSchema.optional(),
  steps: z.array(stepSchema),
  /** The steps after this many have been undone, and may be redone. */
  done: z.int().nonnegative(),
  /** The texts on either side of the last Revert, each with its `done`, so that undo and redo can cross it. */
  reverted: z.array(z.object({ snapshot: snapshotSchema, done: z.int() })).optional(),
});
export type History = z.infer<typeof historySchema>;

/** Whether the function now has a snapshot's text. */
export type IsNow = (snapshot: Snapshot) => boolean;

/** What the user chose; or else the function just before our latest run of edits; or else as it was opened. */
export function baselineOf({ first, chosen, steps, done }: History): Baseline | undefined {
  if (chosen || done === 0) return chosen ?? first;
  let start = done - 1;
  while (start > 0 && steps[start - 1]!.after.rest === steps[start]!.before.rest) start--;
  return { origin: 'attacked', snapshot: steps[start]!.before, steps: start };
}

/** Keeps up with undo, redo and Revert. It says whether the function has a text that one of our steps knows. */
export function retrace(history: History, isNow: IsNow): boolean {
  const { steps } = history;
  const redone = steps.findLastIndex(({ after }) => isNow(after)) + 1;
  const crossed = history.reverted?.find(({ snapshot }) => isNow(snapshot))?.done;
  const done = redone > 0 ? redone : (crossed ?? steps.findIndex(({ before }) => isNow(before)));
  if (done >= 0) history.done = done;
  return done >= 0;
}

export function record(history: History, step: Step): void {
  history.reverted = history.reverted?.filter(({ done }) => done <= history.done);
  history.steps = [...history.steps.slice(0, history.done), step];
  history.done = history.steps.length;
}
