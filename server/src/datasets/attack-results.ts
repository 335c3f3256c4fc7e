import type { EditKind } from '../engine/attacks/candidates';
import type { Effect } from '../engine/attacks/totals';
import type { Answer } from '../engine/models/model';
import type { Span, TextEdit } from '../engine/syntax/edits';

/** The version of `summary.json`, `results.jsonl` and an unfinished run's checkpoint. */
export const ATTACK_FORMAT = 1;

/** A prediction, as `predict --json` prints it. */
export interface Said {
  prediction: Answer;
  label: string;
  score: number;
  truncated: boolean;
}

export interface RecipeResult {
  status: Effect['status'];
  /** Why it was skipped. */
  reason?: string;
  queries: number;
  /** For a skipped example, the same as before. */
  after: Said;
  description?: string;
}

/** One line of `results.jsonl`. */
export interface AttackResult extends RecipeResult {
  id: string | number;
  file: string;
  line: number;
  name?: string;
  expected?: Answer;
  target?: Answer;
  before: Said;
  original: string;
  /** For a skipped example, the original. */
  adversarial: string;
  kind?: EditKind;
  /** Where `original` lies in the file, or in the row's text. The edits use the same offsets. */
  span: Span;
  edits: TextEdit[];
  control?: RecipeResult;
}

export function effectOf({ expected, before }: AttackResult, { status, reason, queries, after }: RecipeResult): Effect {
  return { status, reason, queries, expected, before: before.prediction, after: after.prediction };
}
