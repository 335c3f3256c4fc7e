import { type InsertionPoint, RESTRUCTURINGS, type Variable } from '../languages/language';
import type { Answer } from '../models/model';
import { Random } from '../random';
import { touches } from '../syntax/edits';
import { PAPER_TRIGGERS } from '../transforms/triggers';
import {
  type Candidate,
  deadPrint,
  insertion,
  isConfirmed,
  renameable,
  renaming,
  restructurings,
  type Subject,
} from './candidates';
import { repeatedName, strataNames, type Strategy, targetNames } from './names';
import { type Attempt, rank, type Scored, take } from './search';

/** Where a suggestion's idea comes from. */
export type Origin = 'high-norm' | 'trigger' | 'target' | 'structure';

export interface Suggestion extends Scored {
  origin: Origin;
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
}

/** A model's words: its top ones, best first, and all of them. If they are one array, no word is favoured. */
export interface Words {
  strong: readonly string[];
  all: readonly string[];
  /** 5-same unless given. */
  strategy?: Strategy;
}

type Draft = Candidate & { origin: Origin };

/** Sized so that a code action, which scores one variable, makes two batches of model calls. */
const NAMES_FOR_ONE_VARIABLE = 8;
const NAMES_FOR_EACH_OF_MANY = 4;
const CONTROLS = 3;
const MOST_VARIABLES = 6;
const MOST_SUGGESTIONS = 5;

/** The variables whose names a model reads most often. */
export function busiestVariables(subject: Subject): Variable[] {
  return renameable(subject)
    .sort((a, b) => b.occurrences.length - a.occurrences.length)
    .slice(0, MOST_VARIABLES);
}

/** Tries high-norm names and the paper's trigger names. */
export function adviseRenames(attempt: Attempt, variables: Variable[], words: Words): Promise<Advice> {
  const { subject } = attempt;
  const each = variables.length === 1 ? NAMES_FOR_ONE_VARIABLE : NAMES_FOR_EACH_OF_MANY;
  const strong = strongNames(subject, words, each * variables.length);
  const triggers = PAPER_TRIGGERS[subject.file.language.id].names;
  const drafts = [
    ...from('high-norm', renamings(subject, variables, strong)),
    ...from('trigger', renamings(subject, variables.slice(0, 1), triggers)),
  ];
  return advise(
    attempt,
    drafts,
    renamings(subject, variables, randomNames(subject, words.all, CONTROLS, words.strategy)),
  );
}

/** For words, tries them as a name, once and repeated. No name spells out a label, so there the usual ones are tried. */
export function adviseTargeted(attempt: Attempt, variables: Variable[], words: Words, target: Answer): Promise<Advice> {
  if (typeof target === 'number') return adviseRenames(attempt, variables, words);
  const { subject } = attempt;
  const names = targetNames(subject.file.language.rules, target, '5-same').reverse();
  const drafts = variables.flatMap((variable) => from('target', renamings(subject, [variable], names)));
  return advise(
    attempt,
    drafts,
    renamings(subject, variables, randomNames(subject, words.all, CONTROLS, words.strategy)),
  );
}

/** Tries the paper's triggers and a dead print before the statement at `offset`, and each restructuring of it. */
export async function adviseStatement(attempt: Attempt, offset: number, words: Words): Promise<Advice> {
  const { subject } = attempt;
  const point = pointFor(subject, offset);
  const triggers = PAPER_TRIGGERS[subject.file.language.id].statements;
  const insertions = (at: InsertionPoint): Draft[] => [
    ...from(
      'trigger',
      triggers.map((statement) => insertion(subject, at, statement)),
    ),
    ...from(
      'high-norm',
      strongNames(subject, words, 1).map((name) => deadPrint(subject, at, name)),
    ),
  ];
  const innermost = RESTRUCTURINGS.map((kind) =>
    restructurings(subject, kind)
      .filter(({ site }) => touches(site, offset))
      .sort((a, b) => a.site.end - a.site.start - (b.site.end - b.site.start))
      .at(0),
  );
  const ranked = await rank(attempt, [...(point ? insertions(point) : []), ...from('structure', innermost)]);
  return { suggestions: ranked.filter((suggestion) => isConfirmed(subject, suggestion)) };
}

async function advise(attempt: Attempt, drafts: Draft[], controls: Candidate[]): Promise<Advice> {
  const ranked = await rank(attempt, [...drafts, ...controls.map((control) => ({ ...control, origin: undefined }))]);
  const suggestions: Suggestion[] = [];
  for (const scored of ranked) {
    if (suggestions.length === MOST_SUGGESTIONS) break;
    if (scored.origin && isConfirmed(attempt.subject, scored)) suggestions.push(scored);
  }
  const reached = ranked.filter((scored) => !scored.origin && scored.reached).length;
  return { suggestions, control: { tried: controls.length, reached } };
}

/** The place before the statement that holds `offset`; from the function's head, its first place. */
function pointFor({ file, fn }: Subject, offset: number): InsertionPoint | undefined {
  const points = file.analysis.insertionPoints(fn);
  const token = file.nextToken(offset);
  return points.findLast((point) => point.offset <= token) ?? points[0];
}

/** Half are the very top by norm, where a backdoor's tokens lie. Half are STRATA's draws, so functions differ. */
function strongNames(subject: Subject, { strong, all, strategy }: Words, count: number): string[] {
  const top = strong === all || strategy === '5-diff' ? 0 : Math.ceil(count / 2);
  const parts = strategy === 'single' ? 1 : undefined;
  // Any of the 26 one-letter words may give no name.
  const names = strong
    .slice(0, top + 26)
    .flatMap((word) => repeatedName(subject.file.language.rules, [word], parts) ?? []);
  return [...new Set([...names.slice(0, top), ...randomNames(subject, strong, count - top, strategy)])];
}

function randomNames(
  { file, fn }: Subject,
  words: readonly string[],
  count: number,
  strategy: Strategy = '5-same',
): string[] {
  return take(strataNames(file.language.rules, { strategy, words }, new Random(fn.name)), count);
}

/** Deals the names out to the variables in turn. */
function renamings(subject: Subject, variables: Variable[], names: readonly string[]): Candidate[] {
  if (variables.length === 0) return [];
  return names.flatMap((name, at) => renaming(subject, variables[at % variables.length]!, name) ?? []);
}

function from(origin: Origin, candidates: (Candidate | undefined)[]): Draft[] {
  return candidates.flatMap((candidate) => (candidate ? [{ ...candidate, origin }] : []));
}
