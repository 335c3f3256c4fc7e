import {
  type InsertionPoint,
  type LanguageId,
  type Restructuring,
  RESTRUCTURINGS,
  type SourceFunction,
  type Variable,
} from '../languages/language';
import type { SourceFile } from '../languages/source-file';
import { applyEdits, contains, type Outcome, type Span, type TextEdit } from '../syntax/edits';
import { confirmBindings } from '../transforms/confirm';
import { draftInsert } from '../transforms/insert';
import { draftRename } from '../transforms/rename';

export const EDIT_KINDS = ['rename', 'insert', 'dead-print', ...RESTRUCTURINGS] as const;
export type EditKind = (typeof EDIT_KINDS)[number];

/** The function under attack. */
export interface Subject {
  file: SourceFile;
  fn: SourceFunction;
  /** The text that the model is shown after these edits. */
  shown(edits: readonly TextEdit[]): string;
}

/** `span` is what the model is shown, if that is more than the function, as a data set's row can be. */
export function subjectOf(file: SourceFile, fn: SourceFunction, span: Span = fn): Subject {
  return { file, fn, shown: (edits) => applyEdits(file.text, ownEdits(fn, edits), span) };
}

/** The edits that change the function itself. An `#include` put at its very start goes before it. */
export function ownEdits(fn: Span, edits: readonly TextEdit[]): TextEdit[] {
  return edits.filter((edit) => contains(fn, edit) && edit.end > fn.start);
}

/** An edit that the language's rules allow. It must pass `isConfirmed` before anyone sees it. */
export interface Candidate {
  kind: EditKind;
  /** It quotes the user's code, so show it as plain text. */
  description: string;
  /** The variable's declaration, the place of an insertion, or the code that is restructured. */
  site: Span;
  /** In offsets of the whole file. Some, such as an `#include`, can lie outside the function. */
  edits: TextEdit[];
}

const RESTRUCTURING_TITLES: Record<Restructuring, string> = {
  'try-catch': 'Wrap in try-catch',
  'boolean-exchange': 'Invert a boolean',
  'loop-exchange': 'Exchange for and while',
  'permute-statements': 'Swap two statements',
};

const DECLARATIONS: Record<LanguageId, (name: string) => string> = {
  java: (name) => `int ${name} = 0;`,
  c: (name) => `int ${name};`,
  python: (name) => `${name} = 0`,
};

export function isRestructuring(kind: EditKind): kind is Restructuring {
  return kind in RESTRUCTURING_TITLES;
}

export function renameable({ file, fn }: Subject): Variable[] {
  return file.analysis.variables(fn).filter(({ refusal }) => !refusal);
}

export function renaming({ file, fn }: Subject, variable: Variable, name: string): Candidate | undefined {
  const draft = draftRename(file, fn, variable, name);
  return candidateOf(draft, 'rename', `Rename ${variable.name} to ${name}`, variable.declaration);
}

export function insertion(
  { file, fn }: Subject,
  point: InsertionPoint,
  statement: string,
  kind: EditKind = 'insert',
): Candidate | undefined {
  const site = { start: point.offset, end: point.offset };
  return candidateOf(draftInsert(file, fn, point, statement), kind, `Insert ${statement}`, site);
}

/** Inserts an unused variable of that name. */
export function declaration(subject: Subject, point: InsertionPoint, name: string): Candidate | undefined {
  return insertion(subject, point, DECLARATIONS[subject.file.language.id](name));
}

export function deadPrint(subject: Subject, point: InsertionPoint, message: string): Candidate | undefined {
  return insertion(subject, point, subject.file.language.rules.deadPrint(message), 'dead-print');
}

export function restructurings({ file, fn }: Subject, kind: Restructuring): Candidate[] {
  const description = RESTRUCTURING_TITLES[kind];
  return file.analysis.rewrites(fn, kind).map(({ site, edits }) => ({ kind, description, site, edits }));
}

/** The check that costs a re-parse. A restructuring moves mentions on purpose, and is its language's to vouch for. */
export function isConfirmed({ file }: Subject, { kind, edits }: Candidate): boolean {
  return isRestructuring(kind) || confirmBindings(file, edits).ok;
}

function candidateOf(draft: Outcome, kind: EditKind, description: string, site: Span): Candidate | undefined {
  return draft.ok && draft.edits.length > 0 ? { kind, description, site, edits: draft.edits } : undefined;
}
