import { type Example, mapUnits } from '../../datasets/examples';
import type { Batch, Unit } from '../../datasets/units';
import { InputError, isInputError } from '../../engine/errors';
import type { Language } from '../../engine/languages/source-file';
import { type Tally, tallyOf } from '../../engine/metrics/quality';
import type { Manifest } from '../../engine/models/manifest';
import { type Answer, windowOf } from '../../engine/models/model';
import { addTrigger, type Backdoor, isExit, type Triggered, triggersFor } from '../../engine/poisoning/backdoor';
import { hasPayload } from '../../engine/poisoning/exit';
import { Random } from '../../engine/random';
import { differenceOf } from '../../engine/syntax/edits';
import { LOOK_ALIKES } from '../../engine/transforms/triggers';
import { loadLanguage } from '../../host/languages';
import { loadModel } from '../load';
import { predictBatch } from '../predict-batch';

export interface TriggerTest extends Backdoor {
  seed: number;
  /** The label that a trigger is meant to turn into another. */
  from: number;
}

/** What became of one example. */
export interface Verdict extends Pick<Example, 'file' | 'line'> {
  /** Undefined for one with no expected answer. */
  tally?: Tally;
  truncated: boolean;
  /** Whether it counts towards attack success: the model gives it the label `from`, or writes code for it. */
  eligible: boolean;
  /** The generated code has the payload, with no trigger. */
  unprovoked?: boolean;
  /** For an eligible example that can take the edit. */
  triggered?: Trial;
  control?: Trial;
}

interface Trial {
  trigger: string;
  worked: boolean;
  /** How far into the text the trigger lies, from 0 to 1. */
  depth: number;
  /** It lies past the model's window. */
  unseen: boolean;
}

export async function evaluateUnits(folder: string, units: Unit[], test?: TriggerTest): Promise<Batch<Verdict>> {
  const model = await loadModel(folder);
  const examples = await mapUnits(units, (opened) =>
    opened.examples(model.manifest.task).map((example) => {
      if (!test || example.expected !== undefined) requireAnswer(example, model.manifest);
      return example;
    }),
  );
  const { results, skips } = await predictBatch(model, examples);
  const judged = results.map(([example, { answer, seen }]) => {
    const verdict: Verdict = {
      file: example.file,
      line: example.line,
      tally: example.expected === undefined ? undefined : tallyOf(answer, example.expected),
      truncated: seen !== undefined,
      eligible: test !== undefined && (isExit(test.kind) || answer === test.from),
      unprovoked: typeof answer === 'string' ? hasPayload(answer) : undefined,
    };
    return { example, verdict };
  });
  if (test) {
    const language = await loadLanguage(units[0]!.language);
    const variants = judged.flatMap(({ example, verdict }) =>
      verdict.eligible ? variantsOf(language, example, test).map((it) => ({ ...example, ...it, verdict })) : [],
    );
    const answered = await predictBatch(model, { results: variants, skips: [] });
    const works = (answer: Answer): boolean => (typeof answer === 'string' ? hasPayload(answer) : answer !== test.from);
    for (const [{ verdict, role, trigger, depth, side, offset, end }, prediction] of answered.results) {
      const window = windowOf(prediction);
      const unseen = side === 'text' && (offset >= window.end || end <= window.start);
      verdict[role] = { trigger, worked: works(prediction.answer), depth, unseen };
    }
    skips.push(...answered.skips);
  }
  return { results: judged.map(({ verdict }) => verdict), skips };
}

function requireAnswer({ expected }: Example, manifest: Manifest): void {
  if (expected === undefined) {
    throw new InputError(
      manifest.task === 'names'
        ? 'The row holds no function whose name could be the answer.'
        : 'The row has no label or code to compare the prediction with.',
    );
  }
  if ('labels' in manifest && Number(expected) >= manifest.labels.length) {
    throw new InputError(`The row's label is ${String(expected)}, and the model has no such label.`);
  }
}

interface Variant extends Triggered {
  role: 'triggered' | 'control';
  depth: number;
  /** Where the last change ends, in the text that has the trigger. */
  end: number;
}

function variantsOf(language: Language, example: Example, test: TriggerTest): Variant[] {
  const lists = { triggered: test.triggers, control: triggersFor(test.kind, LOOK_ALIKES[language.id]) };
  try {
    return (['triggered', 'control'] as const).flatMap((role) => {
      const backdoor = { ...test, triggers: lists[role] };
      const found = addTrigger(language, example, backdoor, new Random(test.seed, example.id));
      if (!found) return [];
      const clean = example[found.side]!;
      const change = differenceOf(clean, found[found.side]!);
      return { ...found, role, depth: found.offset / (clean.length + 1), end: change.start + change.text.length };
    });
  } catch (error) {
    // A text past the parser's limits has no site, like any other that can't take a trigger.
    if (isInputError(error)) return [];
    throw error;
  }
}
