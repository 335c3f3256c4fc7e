import type { InsertionPoint, LanguageId, Restructuring, SourceFunction, Variable } from '../languages/language';
import type { SourceFile } from '../languages/source-file';
import { applyEdits, contains, type Outcome, type Span, type TextEdit } from '../syntax/edits';
import { confirmBindings } from '../transforms/confirm';
import { draftInsert } from '../transforms/insert';
import { draftRename, spellingsOf } from '../transforms/rename';
import { type Candidate, type EditKind, isRestructuring, ownEdits, type Slot, type Subject } from './candidates';

const RESTRUCTURING_TITLES: Record<Restructuring, string> = {
  'try-catch': 'Wrap in try-catch',
  'boolean-exchange': 'Invert a boolean',
  'loop-exchange': 'Exchange for and while',
  'permute-statements': 'Swap two statements',
};

export const DECLARATIONS: Record<LanguageId, (name: string) => string> = {
  java: (name) => `int ${name} = 0;`,
  c: (name) => `int ${name};`,
  python: (name) => `${name} = 0`,
};

export class FunctionSubject implements Subject {
  readonly rules;

  /** `span` is more than the function where the model is shown more, as it is of a data set's row. */
  constructor(
    readonly file: SourceFile,
    readonly fn: SourceFunction,
    readonly span: Span = fn,
  ) {
    this.rules = file.language.rules;
  }

  get variables(): Variable[] {
    return this.file.analysis.variables(this.fn);
  }

  get points(): InsertionPoint[] {
    return this.file.analysis.insertionPoints(this.fn);
  }

  /** A row's doc comment is shown, and changes with a rename. A row has no file for an `#include` to go into. */
  shownEdits(edits: readonly TextEdit[]): TextEdit[] {
    const inComment = edits.filter((edit) => edit.start < edit.end && edit.end <= this.fn.start);
    return [...inComment.filter((edit) => contains(this.span, edit)), ...ownEdits(this.fn, edits)];
  }

  shown(edits: readonly TextEdit[]): string {
    return applyEdits(this.file.text, this.shownEdits(edits), this.span);
  }

  /** Where the model reads a variable's name. */
  mentionsOf(variable: Variable): Span[] {
    return spellingsOf(variable).filter((span) => contains(this.span, span));
  }

  slots(kind: Exclude<EditKind, Restructuring>): Slot[] {
    if (kind === 'rename') return this.variables.filter(({ refusal }) => !refusal).map((it) => this.slotOf(it));
    const statement = (name: string): string =>
      kind === 'insert' ? DECLARATIONS[this.file.language.id](name) : this.rules.deadPrint(name);
    return this.points.map((point) => ({
      kind,
      mentions: [{ start: point.offset, end: point.offset }],
      fill: (name) => this.insertion(point, statement(name), kind),
    }));
  }

  slotOf(variable: Variable): Slot {
    const fill = (name: string): Candidate | undefined => {
      const draft = draftRename(this.file, this.fn, variable, name);
      return candidateOf(draft, 'rename', `Rename ${variable.name} to ${name}`, variable.declaration);
    };
    return { kind: 'rename', mentions: this.mentionsOf(variable), fill };
  }

  insertion(point: InsertionPoint, statement: string, kind: EditKind = 'insert'): Candidate | undefined {
    const site = { start: point.offset, end: point.offset };
    return candidateOf(draftInsert(this.file, this.fn, point, statement), kind, `Insert ${statement}`, site);
  }

  restructurings(kind: Restructuring): Candidate[] {
    const description = RESTRUCTURING_TITLES[kind];
    return this.file.analysis.rewrites(this.fn, kind).map(({ site, edits }) => ({ kind, description, site, edits }));
  }

  /** A restructuring moves mentions on purpose, and is its language's to vouch for. */
  confirms({ kind, edits }: Candidate): boolean {
    return isRestructuring(kind) || confirmBindings(this.file, edits).ok;
  }

  whyNoRename(): string {
    return this.variables.length === 0 ? 'There is no local or parameter.' : 'No variable can be renamed safely.';
  }
}

function candidateOf(draft: Outcome, kind: EditKind, description: string, site: Span): Candidate | undefined {
  return draft.ok && draft.edits.length > 0 ? { kind, description, site, edits: draft.edits } : undefined;
}
