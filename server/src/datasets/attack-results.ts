import * as z from 'zod';
import type { EditKind } from '../engine/attacks/candidates';
import type { Effect } from '../engine/attacks/totals';
import type { WindowEffect } from '../engine/attacks/window';
import { InputError } from '../engine/errors';
import type { Answer } from '../engine/models/model';
import type { Span, TextEdit } from '../engine/syntax/edits';
import { isBlank, readLines } from './json-lines';
import type { Skip } from './units';

/** The version of `summary.json`, `results.jsonl` and an unfinished run's checkpoint. */
export const ATTACK_FORMAT = 1;

/** A prediction, as `predict --json` prints it. */
export interface Said {
  prediction: Answer;
  label: string;
  score: number;
  /** For a label: how far its probability is ahead of the next. */
  margin?: number;
  truncated: boolean;
}

export interface RecipeResult {
  status: Effect['status'];
  /** Why it was skipped. */
  reason?: string;
  queries: number;
  /** Queries spent when the attack first worked. The rest went on making the edit smaller. */
  reachedAt?: number;
  window?: WindowEffect;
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
  /** The first function of a pair. */
  partner?: string;
  original: string;
  /** For a skipped example, the original. */
  adversarial: string;
  kind?: EditKind;
  /** Where `original` lies in the file, or in the row's text. The edits use the same offsets. */
  span: Span;
  edits: TextEdit[];
  control?: RecipeResult;
}

/** A shard's result also says which chunk of the input it is from. */
export type ShardResult = AttackResult & { chunk: number };

export function effectOf({ expected, before }: AttackResult, result: RecipeResult): Effect {
  const { status, reason, queries, reachedAt, after } = result;
  return { status, reason, queries, reachedAt, expected, before: before.prediction, after: after.prediction };
}

const said = z.object({ prediction: z.union([z.number(), z.string(), z.array(z.string())]), label: z.string() });
const resultSchema = z.object({ status: z.string(), adversarial: z.string(), before: said, after: said });

export async function* readResults(file: string): AsyncGenerator<AttackResult, undefined> {
  for await (const line of readLines(file, Infinity)) {
    if (isBlank(line)) continue;
    let result: unknown;
    try {
      resultSchema.parse((result = JSON.parse(line.bytes!.toString().trim())));
    } catch {
      throw new InputError(`${file}:${line.line}: This is not a result of \`misnomer attack\`.`);
    }
    yield result as AttackResult;
  }
}

/** Whether a skip comes before a result of the same chunk. What lies past `--limit` is no part of a run. */
export function precedes({ file, line = 0 }: Skip, result: AttackResult): boolean {
  return file === result.file ? line < result.line : file < result.file;
}
