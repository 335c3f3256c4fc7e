// What the editor offers: a few different edits, each with the prediction that it gives.
import { type InsertionPoint, RESTRUCTURINGS } from '../languages/language';
import { type Prediction, wordsOf } from '../models/model';
import { Random } from '../random';
import { touches } from '../syntax/edits';
import type { Triggers } from '../transforms/triggers';
import type { Candidate, Slot } from './candidates';
import type { FunctionSubject } from './function-subject';
import { nameOf, repeatedName, strataNames, type Strategy, targetNames } from './names';
import { proposals } from './proposals';
import type { Ranking } from './ranking';
import { type Attempt, rank, type Scored, take } from './scoring';
import { guidedSearch, planOf } from './search';
import { type WindowEffect, windowEffectOf } from './window';

export interface Suggestion extends Scored {
  window?: WindowEffect;
}

/** How many names of any word were tried in the same places, and how many of them did what was wanted. */
export interface Control {
  tried: number;
  reached: number;
}

export interface Advice {
  /** Best first, and confirmed. Ones that don't reach the goal come last. */
  suggestions: Suggestion[];
  control?: Control;
  /** The triggers that would be legal here, but might not leave the program as it is. */
  refused?: { statement: string; reason: string }[];
  /** The model gives the wanted answer without any edit. */
  needless?: boolean;
}

export interface Situation extends Attempt {
  subject: FunctionSubject;
  before: Prediction;
  /** STRATA's vocabulary, best first, and every word of the model. */
  strong: readonly string[];
  all: readonly string[];
  strategy: Strategy;
  ranking: Ranking;
  triggers: Triggers;
  partner?: string;
}

const CONTROLS = 3;
const MOST_SUGGESTIONS = 5;

/** Searches over one variable, or with none given, over all of them. Beside that go STRATA's names and natural ones. */
export async function adviseRenames(situation: Situation, budget: number, slot?: Slot): Promise<Advice> {
  const { subject, goal, before, strong, all, strategy, triggers } = situation;
  if (goal.reached(before)) return { suggestions: [], needless: true };
  const plan = planOf(situation, slot ? [] : ['rename'], before, situation);
  const slots = slot ? [slot] : plan.slots;
  const dealt = (names: readonly string[]): Candidate[] =>
    slots.length === 0 ? [] : names.flatMap((name, at) => slots[at % Math.min(slots.length, 2)]!.fill(name) ?? []);
  const drawn = (words: readonly string[], count: number): string[] =>
    take(strataNames(subject.rules, { strategy, words }, new Random(subject.fn.name)), count);

  const target = 'toward' in goal.aim ? wordsOf(goal.aim.toward) : [];
  const natural = take(proposals(goal, { ...situation, strategy: 'natural' }), 2);
  const offered = [
    ...dealt(target.length > 0 ? targetNames(subject.rules, target, strategy) : drawn(strong, 2)),
    ...dealt(natural.flatMap((words) => nameOf(subject.rules, words) ?? [])),
    ...(typeof before.answer === 'number' ? dealt(triggers.names) : []),
  ];
  const controls = await rank(situation, dealt(drawn(all, CONTROLS)));
  const tried = await rank(situation, offered);
  const found = await guidedSearch(
    { ...situation, queries: situation.queries.within(budget) },
    { ...plan, slots },
    before,
  );

  const ranked = await rank(situation, [...(found ? [found.best, found.first] : []), ...tried]);
  const distinct = [...new Map(ranked.map((scored) => [scored.description, scored])).values()];
  // The least that works comes first, ahead of what works by more.
  if (found?.best.reached)
    distinct.sort((a, b) => Number(b.edits === found.best.edits) - Number(a.edits === found.best.edits));
  const suggestions = await finished(situation, distinct, MOST_SUGGESTIONS);
  return { suggestions, control: { tried: controls.length, reached: controls.filter((it) => it.reached).length } };
}

/** Tries the triggers and a dead print before the statement at `offset`, and each restructuring of it. */
export async function adviseStatement(situation: Situation, offset: number): Promise<Advice> {
  const { subject, goal, triggers } = situation;
  const point = pointFor(subject, offset);
  const message = repeatedName(subject.rules, proposals(goal, situation).next().value) ?? 'unused';
  const insertions: (Candidate | undefined)[] = [];
  const refused: Advice['refused'] = [];
  if (point) {
    for (const statement of triggers.statements) {
      const insertion = subject.insertion(point, statement);
      const reason = insertion && subject.file.analysis.harmRefusal(subject.fn, point, statement);
      if (reason) refused.push({ statement, reason });
      else insertions.push(insertion);
    }
    insertions.push(subject.insertion(point, subject.rules.deadPrint(message), 'dead-print'));
  }
  const innermost = RESTRUCTURINGS.map((kind) =>
    subject
      .restructurings(kind)
      .filter(({ site }) => touches(site, offset))
      .sort((a, b) => a.site.end - a.site.start - (b.site.end - b.site.start))
      .at(0),
  );
  const candidates = [...insertions, ...innermost].filter((candidate) => candidate !== undefined);
  return { suggestions: await finished(situation, await rank(situation, candidates), Infinity), refused };
}

async function finished(situation: Situation, ranked: Scored[], most: number): Promise<Suggestion[]> {
  const suggestions: Suggestion[] = [];
  for (const scored of ranked) {
    if (suggestions.length === most || !situation.subject.confirms(scored)) continue;
    const { kind, description, site, edits, prediction, reached } = scored;
    const window = await windowEffectOf(situation, scored, situation.before);
    suggestions.push({ kind, description, site, edits, prediction, reached, window });
  }
  return suggestions;
}

/** The place before the statement that holds `offset`; from the function's head, its first place. */
function pointFor({ file, points }: FunctionSubject, offset: number): InsertionPoint | undefined {
  const token = file.nextToken(offset);
  return points.findLast((point) => point.offset <= token) ?? points[0];
}
