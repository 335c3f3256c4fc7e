import { isRestructuring } from '../attacks/candidates';
import { type Naming, strataNames } from '../attacks/names';
import { isInputError } from '../errors';
import { type Restructuring, RESTRUCTURINGS, type SourceFunction } from '../languages/language';
import type { SourceFile } from '../languages/source-file';
import { Random } from '../random';
import { contains, type Span, type TextEdit } from '../syntax/edits';
import { confirmBindings, confirmSyntax } from './confirm';
import { draftInsert } from './insert';
import { draftRename } from './rename';
import { PAPER_TRIGGERS } from './triggers';

export const TRANSFORMS = ['rename', 'dead-code', 'dead-print', ...RESTRUCTURINGS] as const;
export type Transform = (typeof TRANSFORMS)[number];

export interface Recipe {
  transform: Transform;
  seed: number;
  naming: Naming;
  /** Rename every variable, not one in each function. */
  all: boolean;
}

export interface Rewritten {
  edits: TextEdit[];
  /** Functions with a body. */
  functions: number;
  /** Functions that changed. */
  rewritten: number;
  /** Renames, insertions or restructurings made. */
  changes: number;
  /** Functions past the limits. */
  skipped: { fn: SourceFunction; reason: string }[];
}

/** One function's changes, which the language's rules allow but no parse has confirmed yet. */
interface Draft {
  fn: SourceFunction;
  changes: TextEdit[][];
}

/** What a function's changes must stay clear of: those of the functions around it and beside it in one nest. */
interface Nest {
  span: Span;
  names: Set<string>;
  edits: TextEdit[];
}

/** Names tried for one variable, or statements for one function. */
const TRIES = 16;

/** Transforms every function that can safely take it. No model is asked. */
export function rewrite(file: SourceFile, recipe: Recipe): Rewritten {
  const functions = file.analysis.functions().filter(({ kind }) => kind !== 'abstract');
  const drafts: Draft[] = [];
  const skipped: Rewritten['skipped'] = [];
  let nest: Nest | undefined;
  for (const fn of functions) {
    if (!nest || !contains(nest.span, fn)) nest = { span: fn, names: new Set(), edits: [] };
    try {
      const changes = changesOf(file, fn, recipe, nest);
      if (changes.length > 0) drafts.push({ fn, changes });
    } catch (error) {
      if (!isInputError(error)) throw error;
      skipped.push({ fn, reason: error.message });
    }
  }
  const kept = confirmed(file, drafts, isRestructuring(recipe.transform) ? confirmSyntax : confirmBindings);
  const changes = kept.reduce((sum, { changes }) => sum + changes.length, 0);
  return { edits: editsOf(kept), functions: functions.length, rewritten: kept.length, changes, skipped };
}

function changesOf(file: SourceFile, fn: SourceFunction, recipe: Recipe, nest: Nest): TextEdit[][] {
  // This comes first because it refuses a function past the limits before its text is read.
  file.analysis.variables(fn);
  // Keyed by the code alone, so that the file's name, place and layout change nothing.
  const random = new Random(recipe.seed, file.textOf(fn).replace(/\s+/g, ''));
  const { transform, naming } = recipe;
  const { id, rules } = file.language;
  if (isRestructuring(transform)) return restructuring(file, fn, transform, random, nest);
  switch (transform) {
    case 'rename':
      return renames(file, fn, recipe, random, nest);
    case 'dead-code':
      return insertion(file, fn, random.shuffled(PAPER_TRIGGERS[id].statements), random);
    case 'dead-print': {
      const [message] = strataNames(rules, naming, random);
      return insertion(file, fn, message ? [rules.deadPrint(message)] : [], random);
    }
  }
}

/** Each name is checked against the old text and used once in its nest, so the renames can't meet each other. */
function renames(file: SourceFile, fn: SourceFunction, recipe: Recipe, random: Random, nest: Nest): TextEdit[][] {
  const changes: TextEdit[][] = [];
  const names = strataNames(file.language.rules, recipe.naming, random);
  for (const variable of random.shuffled(file.analysis.variables(fn).filter(({ refusal }) => !refusal))) {
    for (let tries = 0; tries < TRIES;) {
      const name = names.next().value;
      if (!name) return changes;
      if (nest.names.has(name) || name === variable.name) continue;
      const draft = draftRename(file, fn, variable, name);
      tries++;
      if (!draft.ok) continue;
      nest.names.add(name);
      changes.push(draft.edits);
      if (!recipe.all) return changes;
      break;
    }
  }
  return changes;
}

function insertion(file: SourceFile, fn: SourceFunction, statements: Iterable<string>, random: Random): TextEdit[][] {
  const points = file.analysis.insertionPoints(fn);
  for (const statement of statements) {
    let tries = 0;
    for (const point of random.shuffled(points)) {
      const draft = draftInsert(file, fn, point, statement);
      if (draft.ok) return [draft.edits];
      if (++tries === TRIES) break;
    }
  }
  return [];
}

function restructuring(
  file: SourceFile,
  fn: SourceFunction,
  kind: Restructuring,
  random: Random,
  nest: Nest,
): TextEdit[][] {
  for (const { edits } of random.shuffled(file.analysis.rewrites(fn, kind))) {
    // Each was worked out on the old text, so nothing else may change between its first edit and its last.
    const start = edits.reduce((least, edit) => Math.min(least, edit.start), Infinity);
    const end = edits.reduce((most, edit) => Math.max(most, edit.end), 0);
    if (nest.edits.some((other) => other.start <= end && start <= other.end)) continue;
    nest.edits = nest.edits.concat(edits);
    return [edits];
  }
  return [];
}

/** One parse confirms the whole file. Only if that fails is the list halved, down to the functions at fault. */
function confirmed(file: SourceFile, drafts: Draft[], confirm: typeof confirmBindings): Draft[] {
  const passes = (some: Draft[]): boolean => {
    try {
      return some.length === 0 || confirm(file, editsOf(some)).ok;
    } catch (error) {
      // The edits took the file, or a function, past a limit.
      if (isInputError(error)) return false;
      throw error;
    }
  };
  const sift = (some: Draft[]): Draft[] => {
    if (passes(some)) return some;
    if (some.length === 1) return [];
    const half = some.length >> 1;
    const [first, second] = [sift(some.slice(0, half)), sift(some.slice(half))];
    const both = [...first, ...second];
    return both.length < some.length && passes(both) ? both : first;
  };
  return sift(drafts);
}

/** Several functions may ask for the same edit outside themselves, such as an `#include`. It is made once. */
function editsOf(drafts: Draft[]): TextEdit[] {
  const shared = new Map<string, TextEdit>();
  const own: TextEdit[] = [];
  for (const { fn, changes } of drafts) {
    for (const edit of changes.flat()) {
      if (edit.start > fn.start && edit.end <= fn.end) own.push(edit);
      else shared.set(JSON.stringify([edit.start, edit.end, edit.text]), edit);
    }
  }
  return [...shared.values(), ...own];
}
