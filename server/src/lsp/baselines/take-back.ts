// Takes our own edits out of a function that the user has edited since, and leaves theirs.
import type { SourceFunction, Variable } from '../../engine/languages/language';
import type { SourceFile } from '../../engine/languages/source-file';
import { contains, type Outcome, type Span, type TextEdit } from '../../engine/syntax/edits';
import { lineStart } from '../../engine/syntax/lines';
import { confirmBindings } from '../../engine/transforms/confirm';
import { draftRename, spellingsOf } from '../../engine/transforms/rename';
import type { Step } from './history';

type Rename = NonNullable<Step['parts']>['renamed'][number];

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
  // A name in one of our own statements goes with that.
  const inserted = steps.flatMap(({ parts }) => parts?.inserted ?? []).join(' ');
  const renames = netRenames(steps).filter(({ from, wasFree }) => wasFree && countOf(from, inserted) === 0);
  // A name that another of our renames holds is given up at the same time.
  const drafts = renames.flatMap(({ from, to }) =>
    renames.some((it) => it.to === from) ? [] : draftBack(file, fn, to, from),
  );
  return drafts.find((draft) => draft?.ok === false)?.reason;
}

/** Each variable's first name and its last. */
export function netRenames(steps: Step[]): Rename[] {
  const byName = new Map<string, Rename>();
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
  const renames = names.map((rename) => renamedBack(file, fn, rename));
  const statements = parts.flatMap(({ inserted }) => inserted);
  const deletions = [...new Set(statements)].flatMap((statement) => {
    const places = placesOf(statement, file.textOf(fn)).map((at) => fn.start + at);
    // With a copy more or fewer, or one of the user's among them, there is no telling which are ours.
    const areOurs =
      places.length === statements.filter((it) => it === statement).length &&
      !steps[0]!.before.rest.includes(statement);
    return areOurs ? places.map((start) => deletionOf(file, fn, { start, end: start + statement.length })) : undefined;
  });
  const distinct = new Set(names.map(({ from }) => from)).size === names.length;
  if (!distinct || !renames.every((it) => it !== undefined) || !deletions.every((it) => it !== undefined))
    return undefined;
  const meet = renames.flat().some((edit) => deletions.some((deletion) => contains(deletion, edit)));
  return !meet && confirmBindings(file, renames.flat()).ok ? [...renames.flat(), ...deletions] : undefined;
}

function renamedBack(
  file: SourceFile,
  outer: SourceFunction,
  { from, to, mentions, wasFree }: Rename,
): TextEdit[] | undefined {
  const found = variableNamed(file, outer, to);
  // A mention that the user has added is theirs, and is not rewritten unasked.
  if (!found || found.variable.occurrences.length > mentions) return undefined;
  // Some names are never given to a variable, such as `self`, though this one had it.
  const isFree = wasFree ? draftBack(file, outer, to, from)?.ok : countOf(from, file.textOf(outer)) === 0;
  return isFree ? spellingsOf(found.variable).map(({ start, end }) => ({ start, end, text: from })) : undefined;
}

function draftBack(file: SourceFile, outer: SourceFunction, name: string, to: string): Outcome | undefined {
  const found = variableNamed(file, outer, name);
  return found && draftRename(file, found.fn, found.variable, to);
}

/** Undefined unless just one variable has the name. */
function variableNamed(
  file: SourceFile,
  outer: SourceFunction,
  name: string,
): { fn: SourceFunction; variable: Variable } | undefined {
  const found = file.analysis
    .functions(outer)
    .filter((fn) => contains(outer, fn))
    .flatMap((fn) =>
      file.analysis.variables(fn).flatMap((variable) => (variable.name === name ? { fn, variable } : [])),
    );
  return found.length === 1 ? found[0] : undefined;
}

/** The statement must still have its line to itself, with more of its block after it, and declare nothing that is named. */
function deletionOf(file: SourceFile, fn: SourceFunction, span: Span): TextEdit | undefined {
  const { text, analysis } = file;
  const start = lineStart(text, span.start);
  const rest = /^[ \t]*(?:\r\n?|\n)/.exec(text.slice(span.end, fn.end));
  if (!rest || text.slice(start, span.start).trim() !== '') return undefined;
  const points = analysis.insertionPoints(fn);
  const [own, next] = [span.start, file.nextToken(span.end)].map((at) => points.find(({ offset }) => offset === at));
  // By its word, since a macro can name it too.
  const isNamed = ({ name, declaration }: Variable): boolean =>
    contains(span, declaration) && countOf(name, file.textOf(fn)) > countOf(name, file.textOf(span));
  if (!own || own.indentation !== next?.indentation || analysis.variables(fn).some(isNamed)) return undefined;
  return { start, end: span.end + rest[0].length, text: '' };
}

function placesOf(part: string, text: string): number[] {
  const places = [];
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + part.length)) places.push(at);
  return places;
}

function countOf(name: string, text: string): number {
  return text.match(/[\p{ID_Continue}$]+/gu)?.filter((word) => word === name).length ?? 0;
}
