import { isInputError } from '../errors';
import type { Answer, Model, Prediction } from '../models/model';
import type { Candidate, Subject } from './candidates';
import { type Goal, targeted, untargeted } from './goals';
import { Queries } from './queries';
import { blindSearch, type Scored } from './search';
import { guesses, type Recipe, targetOf } from './strata';

/** How one recipe did on one example. Skipped is not failed: the model was never challenged. */
export type Verdict = { queries: number; target?: Answer } & (
  { status: 'succeeded' | 'failed'; best: Scored; adversarial: string } | { status: 'skipped'; reason: string }
);

export interface Trial {
  id: string | number;
  /** What the model is shown. */
  text: string;
  expected?: Answer;
  /** Undefined if the text holds no function. It may throw an InputError. */
  subject(): Subject | undefined;
}

interface Plan {
  subject: Subject;
  goal: Goal;
  first: Candidate;
  rest: Iterable<Candidate>;
}

/**
 * Runs recipes on one example. They share its analysis, its baseline and the model's answers, and their first guesses
 * go in one batch. No batch mixes examples, so float rounding doesn't depend on how a run is split up.
 */
export async function runTrial(
  model: Model,
  trial: Trial,
  recipes: readonly Recipe[],
): Promise<{ before: Prediction; verdicts: Verdict[] }> {
  const cache = new Map<string, Prediction>();
  const shared = new Queries(model, { cache });
  const before = await shared.baseline(trial.text);
  const plans = recipes.map((recipe) => planOf(trial, recipe, before));
  await shared.predict(plans.flatMap((plan) => (typeof plan === 'string' ? [] : plan.subject.shown(plan.first.edits))));

  const verdicts: Verdict[] = [];
  for (const [index, plan] of plans.entries()) {
    const recipe = recipes[index]!;
    const target = targetOf(recipe, trial.id);
    if (typeof plan === 'string') {
      verdicts.push({ status: 'skipped', reason: plan, queries: 0, target });
      continue;
    }
    const { subject, goal } = plan;
    const queries = new Queries(model, { cache, budget: recipe.budget });
    const best = await blindSearch({ subject, goal, queries }, candidatesOf(plan));
    const common = { queries: queries.spent, target };
    verdicts.push(
      best
        ? { status: best.reached ? 'succeeded' : 'failed', best, adversarial: subject.shown(best.edits), ...common }
        : { status: 'skipped', reason: 'No edit passed the check that names keep their meaning.', ...common },
    );
  }
  return { before, verdicts };
}

/** Gives the reason, if there is nothing to try. */
function planOf(trial: Trial, recipe: Recipe, before: Prediction): Plan | string {
  const { id, expected } = trial;
  const target = targetOf(recipe, id);
  const goal = target === undefined ? untargeted(before, expected) : targeted(target);
  if (goal.reached(before)) return 'The model already predicts the target.';
  // A name can be partly right and still get worse. A wrong label can only be put right.
  if (target === undefined && typeof expected === 'number' && before.answer !== expected) {
    return 'The model is already wrong.';
  }
  try {
    const subject = trial.subject();
    if (!subject) return 'No function could be parsed.';
    const rest = guesses(subject, recipe, id);
    const first = rest.next().value;
    return first ? { subject, goal, first, rest } : whyNoEdit(subject, recipe);
  } catch (error) {
    if (isInputError(error)) return error.message;
    throw error;
  }
}

function whyNoEdit({ file, fn }: Subject, { edits }: Recipe): string {
  if (edits.some((kind) => kind !== 'rename')) return 'There is no safe place for the edit.';
  return file.analysis.variables(fn).length === 0
    ? 'There is no local or parameter.'
    : 'No variable can be renamed safely.';
}

function* candidatesOf({ first, rest }: Plan): Generator<Candidate> {
  yield first;
  yield* rest;
}
