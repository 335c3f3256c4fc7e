import { isInputError } from '../errors';
import type { Answer, Model, Prediction } from '../models/model';
import { pairedWith } from '../models/pairs';
import type { Candidate, Subject } from './candidates';
import { type Goal, targeted, untargeted } from './goals';
import { Queries } from './queries';
import { type Attempt, blindSearch, type Scored } from './scoring';
import { type Found, guidedSearch, planOf } from './search';
import { guesses, type Recipe, targetOf } from './strata';
import { type WindowEffect, windowEffectOf } from './window';

interface Made extends Pick<Found, 'reachedAt'> {
  status: 'succeeded' | 'failed';
  best: Scored;
  adversarial: string;
  window?: WindowEffect;
}

/** How one recipe did on one example. Skipped is not failed: the model was never challenged. */
export type Verdict = { queries: number; target?: Answer } & (Made | { status: 'skipped'; reason: string });

export const UNPARSED = 'No function could be parsed.';

export interface Trial {
  id: string | number;
  /** What the model is shown. */
  text: string;
  /** The first function of a pair, which stays as it is. */
  partner?: string;
  expected?: Answer;
  /** Undefined if the text holds no function. It may throw an InputError. */
  subject(): Subject | undefined;
}

interface Opening {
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
  given: Model,
  trial: Trial,
  recipes: readonly Recipe[],
): Promise<{ before: Prediction; verdicts: Verdict[] }> {
  const model = trial.partner === undefined ? given : pairedWith(given, trial.partner);
  const cache = new Map<string, Prediction>();
  const shared = new Queries(model, { cache });
  const before = await shared.baseline(trial.text);
  const openings = recipes.map((recipe) => openingOf(trial, recipe, before));
  await shared.predict(
    openings.flatMap((it, at) =>
      typeof it === 'string' || recipes[at]!.ranking ? [] : it.subject.shown(it.first.edits),
    ),
  );

  const verdicts: Verdict[] = [];
  for (const [index, opening] of openings.entries()) {
    const recipe = recipes[index]!;
    const target = targetOf(recipe, trial.id);
    const queries = new Queries(model, { cache, budget: recipe.budget });
    const made = typeof opening === 'string' ? opening : await carryOut(opening, queries, recipe, trial, before);
    const outcome = typeof made === 'string' ? ({ status: 'skipped', reason: made } as const) : made;
    verdicts.push({ ...outcome, queries: queries.spent, target });
  }
  return { before, verdicts };
}

async function carryOut(
  { subject, goal, first, rest }: Opening,
  queries: Queries,
  { ranking, edits, naming }: Recipe,
  { partner }: Trial,
  before: Prediction,
): Promise<Made | string> {
  const attempt: Attempt = { subject, goal, queries };
  const plan = ranking && planOf(attempt, edits, before, { ranking, strategy: naming.strategy, partner });
  // With every place past the window there is nothing to guide, and a blind guess shows as much.
  const found =
    (plan && (await guidedSearch(attempt, plan, before))) ?? (await blindSearch(attempt, candidatesOf(first, rest)));
  if (!found) return 'No edit passed the check that names keep their meaning.';
  const { best, reachedAt } = found;
  const window = await windowEffectOf(attempt, best, before);
  return {
    status: best.reached ? 'succeeded' : 'failed',
    best,
    adversarial: subject.shown(best.edits),
    reachedAt,
    window,
  };
}

/** Gives the reason, if there is nothing to try. */
function openingOf(trial: Trial, recipe: Recipe, before: Prediction): Opening | string {
  const { id, expected } = trial;
  const target = targetOf(recipe, id);
  const goal = target === undefined ? untargeted(before, expected, recipe.margin) : targeted(target, recipe.margin);
  if (goal.reached(before)) return 'The model already predicts the target.';
  // A name can be partly right and still get worse. A wrong label can only be put right.
  if (target === undefined && typeof expected === 'number' && before.answer !== expected) {
    return 'The model is already wrong.';
  }
  try {
    const subject = trial.subject();
    if (!subject) return UNPARSED;
    const rest = guesses(subject, recipe, id);
    const first = rest.next().value;
    if (first) return { subject, goal, first, rest };
    return recipe.edits.every((kind) => kind === 'rename')
      ? subject.whyNoRename()
      : 'There is no safe place for the edit.';
  } catch (error) {
    if (isInputError(error)) return error.message;
    throw error;
  }
}

function* candidatesOf(first: Candidate, rest: Iterable<Candidate>): Generator<Candidate> {
  yield first;
  yield* rest;
}
