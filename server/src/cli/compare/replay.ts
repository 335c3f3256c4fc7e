// Shows both models the successes of an attack that has been made already.
import { existsSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { type AttackResult, readResults } from '../../datasets/attack-results';
import { readText, statOf } from '../../datasets/text';
import { InputError } from '../../engine/errors';
import { LANGUAGES } from '../../engine/languages/catalogue';
import { LANGUAGE_IDS } from '../../engine/languages/language';
import { creditOf } from '../../engine/metrics/paired';
import { type Answer, type Question, sameAnswer } from '../../engine/models/model';
import { mapInPool } from '../../inference/pool';
import { filesIn } from '../attack/outcome';
import type { ChosenModel } from '../options';
import type { Measure, Transfer } from './comparison';
import { Credits } from './pairing';

const CHUNK = 64;

const summarySchema = z.object({
  succeeded: z.int(),
  model: z.object({
    name: z.string(),
    task: z.string(),
    language: z.enum(LANGUAGE_IDS),
    labels: z.array(z.string()).optional(),
    hash: z.string(),
  }),
});

export interface SavedRun {
  given: string;
  results: string;
  summary: string;
  succeeded: number;
  /** The model that was attacked. */
  victim: z.infer<typeof summarySchema>['model'];
}

/** Takes a run's folder or its results.jsonl. It refuses a run on another kind of model, whose answers mean other things. */
export function openSaved(given: string, { manifest, language }: ChosenModel): SavedRun {
  const results = statOf(given).isDirectory() ? filesIn(given).results : given;
  const { summary } = filesIn(path.dirname(results));
  if (!existsSync(results) || !existsSync(summary)) {
    throw new InputError(
      `${given} is no finished attack: --replay needs its results.jsonl, with summary.json beside it.`,
    );
  }
  let victim: SavedRun['victim'];
  let succeeded: number;
  try {
    ({ model: victim, succeeded } = summarySchema.parse(JSON.parse(readText(summary))));
  } catch {
    throw new InputError(`${summary} is not a summary of \`misnomer attack\`.`);
  }
  const labels = 'labels' in manifest ? manifest.labels : undefined;
  if (
    victim.task !== manifest.task ||
    victim.language !== language ||
    victim.labels?.length !== labels?.length ||
    isReordering(victim.labels, labels)
  ) {
    const kind = `a ${victim.task} model of ${LANGUAGES[victim.language].title}`;
    throw new InputError(
      `${given} is an attack on ${victim.name}, ${kind}, so it can't be replayed on ${manifest.name}.`,
    );
  }
  return { given, results, summary, succeeded, victim };
}

/** Whether some label has one index in the first list, and another in the second. */
export function isReordering(first: string[] = [], second: string[] = []): boolean {
  const others = second.map((label) => label.toLowerCase());
  return first.some((label, at) => others.includes(label.toLowerCase()) && others[at] !== label.toLowerCase());
}

/** For examples that were made against neither model. */
export async function measureOn(
  models: readonly ChosenModel[],
  results: string,
  name: string,
  threads: number,
): Promise<Measure[]> {
  const credits = new Credits();
  for await (const { expected, answers } of replayed(models, results, threads)) {
    const [a, b] = answers.map(({ before, after }) => creditOf(after, expected ?? before));
    credits.add(expected === undefined ? 'own answer' : 'truth', a!, b!);
  }
  return credits.measures(name);
}

/** For examples that were made against the other model. */
export async function transferTo(
  model: ChosenModel,
  results: string,
  about: Pick<Transfer, 'name' | 'to'>,
  threads: number,
): Promise<Transfer> {
  const transfer = { ...about, examples: 0, fooled: 0 };
  for await (const { answers } of replayed([model], results, threads)) {
    transfer.examples++;
    transfer.fooled += Number(!sameAnswer(answers[0]!.before, answers[0]!.after));
  }
  return transfer;
}

interface Replayed {
  expected: Answer | undefined;
  /** Each model's, without the edit and with it. */
  answers: { before: Answer; after: Answer }[];
}

async function* replayed(models: readonly ChosenModel[], results: string, threads: number): AsyncGenerator<Replayed> {
  async function* chunks(): AsyncGenerator<AttackResult[]> {
    const chunk: AttackResult[] = [];
    for await (const result of readResults(results)) {
      if (result.status === 'succeeded' && chunk.push(result) === CHUNK) yield chunk.splice(0);
    }
    if (chunk.length > 0) yield chunk;
  }
  const questionsOf = ({ partner, original, adversarial }: AttackResult): Question[] =>
    [original, adversarial].map((text) => (partner === undefined ? text : [partner, text]));
  const batches = mapInPool(
    chunks(),
    async (tasks, chunk) => {
      const byModel = await Promise.all(models.map(({ path }) => tasks.predict(path, chunk.flatMap(questionsOf))));
      return chunk.map(({ expected }, at) => ({
        expected,
        answers: byModel.map((said) => ({ before: said[2 * at]!.answer, after: said[2 * at + 1]!.answer })),
      }));
    },
    threads,
  );
  for await (const batch of batches) yield* batch;
}
