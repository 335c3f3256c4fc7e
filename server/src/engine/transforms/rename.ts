import type { SourceFunction, Variable } from '../languages/language';
import type { SourceFile } from '../languages/source-file';
import { type Outcome, refuse, type Span } from '../syntax/edits';
import { confirmBindings } from './confirm';

/**
 * Renames a local, or a parameter together with its mentions in the function's doc comment.
 *
 *     int total = 0; return total;   →   int ftp = 0; return ftp;
 */
export function rename(file: SourceFile, fn: SourceFunction, variable: Variable, name: string): Outcome {
  const draft = draftRename(file, fn, variable, name);
  return draft.ok ? confirmBindings(file, draft.edits) : draft;
}

/** Applies the language's rules but doesn't re-parse: for trying many names, and confirming only the ones kept. */
export function draftRename(file: SourceFile, fn: SourceFunction, variable: Variable, name: string): Outcome {
  if (variable.refusal) return refuse(variable.refusal);
  if (name === variable.name) return { ok: true, edits: [] };
  const reason = file.analysis.nameRefusal(fn, variable, name);
  if (reason) return refuse(reason);
  return { ok: true, edits: spellingsOf(variable).map(({ start, end }) => ({ start, end, text: name })) };
}

/** Every place that a rename edits, in source order. The first may lie before the function. */
export function spellingsOf({ documentation = [], occurrences }: Variable): Span[] {
  return [...documentation, ...occurrences];
}

export function renameAt(file: SourceFile, offset: number, name: string): Outcome {
  const found = file.variableAt(offset);
  return found ? rename(file, found.fn, found.variable, name) : refuse('There is no local or parameter here.');
}
