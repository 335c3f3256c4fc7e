import type { AttackResult, RecipeResult, Said } from '../../datasets/attack-results';
import { type Example, mapUnits, type OpenUnit } from '../../datasets/examples';
import type { Batch, Unit } from '../../datasets/units';
import type { Subject } from '../../engine/attacks/candidates';
import { descriptionSubject } from '../../engine/attacks/description-subject';
import { FunctionSubject } from '../../engine/attacks/function-subject';
import type { Recipe } from '../../engine/attacks/strata';
import type { Effect } from '../../engine/attacks/totals';
import { runTrial, type Trial, type Verdict } from '../../engine/attacks/trial';
import type { Task } from '../../engine/models/manifest';
import { marginOf, type Prediction } from '../../engine/models/model';
import type { Texts } from '../../engine/poisoning/backdoor';
import { Random } from '../../engine/random';
import { loadModel } from '../load';

/** Attacks the first `limit` examples of the units. `recipes` is the attack, and then its control if it has one. */
export async function attackUnits(
  folder: string,
  units: Unit[],
  recipes: Recipe[],
  limit: number,
): Promise<Batch<AttackResult>> {
  const model = await loadModel(folder);
  let done = 0;
  return mapUnits(units, async (opened, attempt) => {
    const results: AttackResult[] = [];
    for (const example of done < limit ? opened.examples(model.manifest.task) : []) {
      const outcome = await attempt(example.line, () => runTrial(model, trialOf(opened, example), recipes));
      if (!outcome) continue;
      results.push(resultOf(opened, example, outcome.before, outcome.verdicts));
      if (++done === limit) break;
    }
    return results;
  });
}

/** Runs many recipes on the examples with these ids, and gives one effect for each recipe on each example. */
export async function measureRecipes(
  folder: string,
  units: Unit[],
  recipes: Recipe[],
  ids: Set<Example['id']>,
): Promise<Batch<Effect[]>> {
  const model = await loadModel(folder);
  return mapUnits(units, async (opened, attempt) => {
    const effects: Effect[][] = [];
    for (const example of opened.examples(model.manifest.task).filter(({ id }) => ids.has(id))) {
      await attempt(example.line, async () => {
        const { before, verdicts } = await runTrial(model, trialOf(opened, example), recipes);
        const common = { expected: example.expected, before: before.answer };
        const results = verdicts.map((verdict) => recipeResultOf(verdict, before));
        effects.push(results.map(({ after, ...result }) => ({ ...result, ...common, after: after.prediction })));
      });
    }
    return effects;
  });
}

/** An example's place in a lottery. The lowest `ticket`s of an input are a uniform sample of it. */
export interface Lot {
  ticket: number;
  id: Example['id'];
  unit: Unit;
  texts: Texts;
}

/** The examples whose ticket is at most `highest`. With `withVariable`, only those that have one to rename. */
export function drawLots(
  units: Unit[],
  seed: number,
  highest: number,
  withVariable: boolean,
  task: Task,
): Promise<Batch<Lot>> {
  return mapUnits(units, async (opened, attempt) => {
    const lots: Lot[] = [];
    // Names have the same ids as labels, and would cost a parse of each row.
    for (const example of opened.examples(task === 'names' ? 'defect' : task)) {
      const ticket = new Random(seed, example.id, 'sample').below(2 ** 48);
      const hasVariable = (): boolean => Boolean(subjectIn(opened, example)?.slots('rename').length);
      if (ticket > highest || (withVariable && !(await attempt(example.line, hasVariable)))) continue;
      lots.push({ ticket, id: example.id, unit: opened.unit, texts: { text: example.text, partner: example.partner } });
    }
    return lots;
  });
}

function subjectIn(opened: OpenUnit, example: Example): Subject | undefined {
  const { text, expected, span, described } = example;
  if (described) return descriptionSubject(opened.language.rules, text, expected as string | undefined);
  const fn = opened.functionOf(example);
  return fn && new FunctionSubject(opened.file, fn, span);
}

function trialOf(opened: OpenUnit, example: Example): Trial {
  return { ...example, subject: () => subjectIn(opened, example) };
}

function resultOf(opened: OpenUnit, example: Example, before: Prediction, verdicts: Verdict[]): AttackResult {
  const { id, file, line, name, expected, text, partner, span, described } = example;
  const [verdict, control] = verdicts as [Verdict, Verdict?];
  const made = verdict.status === 'skipped' ? undefined : verdict;
  const edits = made?.best.edits ?? [];
  return {
    id,
    file,
    line,
    name,
    expected,
    target: verdict.target,
    before: said(before),
    ...recipeResultOf(verdict, before),
    kind: made?.best.kind,
    partner,
    original: text,
    adversarial: made?.adversarial ?? text,
    span: described ? { start: 0, end: text.length } : span,
    // A row is a function without its file, so there is nowhere for an `#include` to go.
    edits: opened.row && made ? subjectIn(opened, example)!.shownEdits(edits) : edits,
    control: control && recipeResultOf(control, before),
  };
}

function recipeResultOf(verdict: Verdict, before: Prediction): RecipeResult {
  const { status, queries } = verdict;
  if (verdict.status === 'skipped') return { status, reason: verdict.reason, queries, after: said(before) };
  const { best, reachedAt, window } = verdict;
  return { status, queries, reachedAt, after: said(best.prediction), description: best.description, window };
}

function said(prediction: Prediction): Said {
  const { answer, label, probability, seen } = prediction;
  const margin = marginOf(prediction);
  return { prediction: answer, label, score: probability, margin, truncated: seen !== undefined };
}
