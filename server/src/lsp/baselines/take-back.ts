// Takes our own edits out of a function that the user has edited since, and leaves theirs.
import { ownEdits } from '../../engine/attacks/candidates';
import type { SourceFunction } from '../../engine/languages/language';
import type { SourceFile } from '../../engine/languages/source-file';
import { contains, type Outcome, type TextEdit } from '../../engine/syntax/edits';
import { lineStart } from '../../engine/syntax/lines';
import { confirmBindings } from '../../engine/transforms/confirm';
import { draftRename } from '../../engine/transforms/rename';
import type { Step } from './history';

const NAME = /^[\p{ID_Continue}$]+$/u;

/** What the edits to one function consist of, if they are only renames and whole inserted lines. */
export function partsOf(before: SourceFile, edits: TextEdit[], after: SourceFile, fn: SourceFunction): Step['parts'] {
  const renamed = new Map<string, { from: string; to: string; mentions: number }>();
  const inserted: string[] = [];
  for (const edit of edits) {
    const [from, to] = [before.textOf(edit), edit.text];
    if (from === '' && /[\r\n]$/.test(to)) inserted.push(to.trim());
    else if (NAME.test(from) && NAME.test(to))
      renamed.set(to, { from, to, mentions: (renamed.get(to)?.mentions ?? 0) + 1 });
    else return undefined;
  }
  const isFree = (name: string, old: string): boolean => draftBack(after, fn, name, old)?.ok === true;
  return { renamed: [...renamed.values()].map((it) => ({ ...it, wasFree: isFree(it.to, it.from) })), inserted };
}

/** Why a name that we took from a variable can't be given back, if something has claimed it since, such as a macro. */
export function clashOf(file: SourceFile, fn: SourceFunction, steps: Step[]): string | undefined {
  const renames = netRenames(steps).filter(({ wasFree }) => wasFree);
  // A name that another of our renames holds is given up at the same time.
  const drafts = renames.flatMap(({ from, to }) =>
    renames.some((it) => it.to === from) ? [] : draftBack(file, fn, to, from),
  );
  return drafts.find((draft) => draft?.ok === false)?.reason;
}

/** Each variable's first name and its last. */
function netRenames(steps: Step[]): NonNullable<Step['parts']>['renamed'] {
  const byName = new Map<string, ReturnType<typeof netRenames>[number]>();
  for (const rename of steps.flatMap(({ parts }) => parts?.renamed ?? [])) {
    const { from, wasFree } = byName.get(rename.from) ?? rename;
    byName.delete(rename.from);
    byName.set(rename.to, { ...rename, from, wasFree });
  }
  return [...byName.values()];
}

/** Undefined unless all of the steps can be taken back without changing the program, or anything that was typed. */
export function takeBack(file: SourceFile, fn: SourceFunction, steps: Step[]): TextEdit[] | undefined {
  const parts = steps.flatMap(({ parts }) => parts ?? []);
  if (steps.length === 0 || parts.length < steps.length) return undefined;
  const names = netRenames(steps);
  const renames = names.map(({ from, to, mentions }) => {
    const draft = draftBack(file, fn, to, from);
    // A mention that the user has added is theirs, and is not rewritten unasked.
    return draft?.ok && ownEdits(fn, draft.edits).length <= mentions ? draft.edits : undefined;
  });
  const statements = parts.flatMap(({ inserted }) => inserted);
  // Of two alike, there is no telling which is which.
  if (new Set(statements).size < statements.length) return undefined;
  const deletions = statements.map((statement) => deletionOf(file, fn, statement));
  const distinct = new Set(names.map(({ from }) => from)).size === names.length;
  if (!distinct || !renames.every((it) => it !== undefined) || !deletions.every((it) => it !== undefined))
    return undefined;
  const meet = renames.flat().some((edit) => deletions.some((deletion) => contains(deletion, edit)));
  return !meet && confirmBindings(file, renames.flat()).ok ? [...renames.flat(), ...deletions] : undefined;
}

/** Undefined unless just one variable has the name. */
function draftBack(file: SourceFile, outer: SourceFunction, name: string, to: string): Outcome | undefined {
  const found = file.analysis
    .functions(outer)
    .filter((fn) => contains(outer, fn))
    .flatMap((fn) =>
      file.analysis.variables(fn).flatMap((variable) => (variable.name === name ? { fn, variable } : [])),
    );
  return found.length === 1 ? draftRename(file, found[0]!.fn, found[0]!.variable, to) : undefined;
}

/** The statement must still have its line to itself, with more of its block after it, and declare nothing that is used. */
function deletionOf(file: SourceFile, fn: SourceFunction, statement: string): TextEdit | undefined {
  const { text, analysis } = file;
  const pieces = file.textOf(fn).split(statement);
  const start = fn.start + pieces[0]!.length;
  const span = { start, end: start + statement.length };
  const rest = /^[ \t]*(?:\r\n?|\n)/.exec(pieces[1] ?? '');
  if (pieces.length !== 2 || !rest || text.slice(lineStart(text, start), start).trim() !== '') return undefined;
  const points = analysis.insertionPoints(fn);
  const [own, next] = [start, file.nextToken(span.end)].map((at) => points.find(({ offset }) => offset === at));
  const isUsed = analysis
    .variables(fn)
    .some(
      ({ declaration, occurrences }) => contains(span, declaration) && occurrences.some((it) => !contains(span, it)),
    );
  if (!own || own.indentation !== next?.indentation || isUsed) return undefined;
  return { start: lineStart(text, start), end: span.end + rest[0].length, text: '' };
}
