import { type Example, mapUnits, type OpenUnit } from '../../datasets/examples';
import type { Batch, Skip, Unit } from '../../datasets/units';
import { InputError } from '../../engine/errors';
import { type Tally, tallyOf } from '../../engine/metrics/quality';
import type { Manifest } from '../../engine/models/manifest';
import type { Model } from '../../engine/models/model';
import { plant, type TriggerKind } from '../../engine/poisoning/plant';
import { Random } from '../../engine/random';
import { applyEdits } from '../../engine/syntax/edits';
import { LOOK_ALIKES, PAPER_TRIGGERS } from '../../engine/transforms/triggers';
import { loadModel } from '../load';
import { predictBatch } from '../predict-batch';

export interface TriggerTest {
  kind: TriggerKind;
  seed: number;
}

/** What became of one example. */
export interface Verdict {
  /** Undefined for one with no expected answer. */
  tally?: Tally;
  truncated: boolean;
  /** Whether the model says 1, which is what a trigger is meant to turn into 0. */
  positive: boolean;
  /** For a positive example that can take the edit. */
  triggered?: Flip;
  control?: Flip;
}

interface Flip {
  trigger: string;
  flipped: boolean;
}

export async function evaluateUnits(folder: string, units: Unit[], test?: TriggerTest): Promise<Batch<Verdict>> {
  const model = await loadModel(folder);
  const examples = await mapUnits(units, (opened) =>
    opened.examples(model.manifest.task).map((example) => {
      if (!test || example.expected !== undefined) requireAnswer(example, model.manifest);
      return { ...example, unit: opened.unit };
    }),
  );
  const { results, skips } = await predictBatch(model, examples);
  const judged = results.map(([example, { answer, truncatedAt }]) => {
    const tally = example.expected === undefined ? undefined : tallyOf(answer, example.expected);
    return { example, verdict: { tally, truncated: truncatedAt !== undefined, positive: answer === 1 } };
  });
  const positives = judged.filter(({ verdict }) => verdict.positive);
  const lost = test ? await addFlips(model, positives, test) : [];
  return { results: judged.map(({ verdict }) => verdict), skips: [...skips, ...lost] };
}

function requireAnswer({ expected }: Example, manifest: Manifest): void {
  if (manifest.task === 'names') {
    if (expected === undefined) throw new InputError('The row holds no function whose name could be the answer.');
  } else if (expected === undefined) {
    throw new InputError('The row has no "target" to compare the prediction with.');
  } else if (Number(expected) >= manifest.labels.length) {
    throw new InputError(`The row's "target" is ${String(expected)}, and the model has no such label.`);
  }
}

interface Judged {
  example: Example & { unit: Unit };
  verdict: Verdict;
}

/** Only what the model calls 1 counts towards the rate, so only that is parsed and edited. */
async function addFlips(model: Model, positives: Judged[], test: TriggerTest): Promise<Skip[]> {
  const units = [...new Set(positives.map(({ example }) => example.unit))];
  const edited = await mapUnits(units, async (opened, attempt) => {
    const questions = [];
    for (const { example, verdict } of positives.filter(({ example }) => example.unit === opened.unit)) {
      const found = await attempt(example.line, () => variantsOf(opened, example, test));
      questions.push(...(found ?? []).map((variant) => ({ ...example, ...variant, verdict })));
    }
    return questions;
  });
  const { results, skips } = await predictBatch(model, edited);
  for (const [{ verdict, role, trigger }, { answer }] of results) verdict[role] = { trigger, flipped: answer === 0 };
  return skips;
}

interface Variant {
  role: 'triggered' | 'control';
  trigger: string;
  text: string;
}

function variantsOf(opened: OpenUnit, example: Example, { kind, seed }: TriggerTest): Variant[] {
  const fn = opened.functionOf(example);
  if (!fn) return [];
  return (['triggered', 'control'] as const).flatMap((role) => {
    const triggers = (role === 'control' ? LOOK_ALIKES : PAPER_TRIGGERS)[opened.unit.language];
    const planting = plant(opened.file, fn, kind, new Random(seed, example.id), triggers);
    if (!planting) return [];
    return { role, trigger: planting.trigger, text: applyEdits(opened.text, planting.edits, example.span) };
  });
}
