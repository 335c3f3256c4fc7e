import type { SourceFunction } from '../languages/language';
import type { SourceFile } from '../languages/source-file';
import {
  applyEdits,
  countAtMost,
  offsetMapper,
  type Outcome,
  refuse,
  sortEdits,
  type Span,
  type TextEdit,
} from '../syntax/edits';

/**
 * The last check on renames and insertions: parses the result, and requires that every variable of every touched
 * function still has exactly the mentions that it had. Mentions inside inserted text are new, and are left out.
 */
export function confirmBindings(file: SourceFile, edits: TextEdit[]): Outcome {
  const touched = edits.length === 0 ? [] : touchedFunctions(file, edits);
  if (touched.length === 0) return { ok: true, edits };
  const codeEdits = withoutDocumentation(file, touched, edits);
  using after = file.edited(applyEdits(file.text, codeEdits));
  const moved = offsetMapper(codeEdits);
  const isInserted = insertedTest(codeEdits);
  const within = { start: moved(touched[0]!.nameSpan.start), end: moved(touched.at(-1)!.nameSpan.end) };
  const twins = new Map(functionsOver(after, within).map((twin) => [twin.nameSpan.start, twin]));

  for (const fn of touched) {
    const twin = twins.get(moved(fn.nameSpan.start));
    if (!twin) return refuse(`The edit would change how ${fn.name} parses.`);
    const expected = mentions(file, fn).map((starts) => starts.map(moved));
    const found = mentions(after, twin).map((starts) => starts.filter((start) => !isInserted(start)));
    if (expected.join(';') !== found.filter((starts) => starts.length > 0).join(';')) {
      return refuse(`The edit would change what a name in ${fn.name} refers to.`);
    }
  }
  return { ok: true, edits };
}

/** The last check on restructurings, which move mentions on purpose: the same functions, and no new syntax error. */
export function confirmSyntax(file: SourceFile, edits: TextEdit[]): Outcome {
  using after = file.edited(applyEdits(file.text, edits));
  const names = ({ analysis }: SourceFile): string =>
    String(
      analysis
        .functions()
        .map(({ name }) => name)
        .sort(),
    );
  const intact = after.countSyntaxErrors() <= file.countSyntaxErrors() && names(after) === names(file);
  return intact ? { ok: true, edits } : refuse('The edit would change how the file parses.');
}

/** A name in a comment binds nothing, and a change outside the function would have a whole C file read again. */
function withoutDocumentation({ analysis }: SourceFile, functions: SourceFunction[], edits: TextEdit[]): TextEdit[] {
  const spans = functions.flatMap((fn) => analysis.variables(fn).flatMap(({ documentation = [] }) => documentation));
  const ends = new Map(spans.map(({ start, end }) => [start, end]));
  return edits.filter(({ start, end }) => ends.get(start) !== end);
}

function mentions(file: SourceFile, fn: SourceFunction): number[][] {
  return file.analysis.variables(fn).map(({ occurrences }) => occurrences.map(({ start }) => start));
}

/** At least those that touch the span. For much of a file, the whole list is quicker, and is often known already. */
function functionsOver({ analysis, text }: SourceFile, span: Span): SourceFunction[] {
  return analysis.functions(span.end - span.start > text.length / 4 ? undefined : span);
}

function touchedFunctions(file: SourceFile, edits: TextEdit[]): SourceFunction[] {
  const starts = sortEdits(edits).map(({ start }) => start);
  let next = 0;
  return functionsOver(file, { start: starts[0]!, end: starts.at(-1)! }).filter((fn) => {
    while (next < starts.length && starts[next]! <= fn.start) next++;
    return next < starts.length && starts[next]! < fn.end;
  });
}

/** Tells whether an offset of the new text lies in a pure insertion. */
function insertedTest(edits: TextEdit[]): (offset: number) => boolean {
  const spans: Span[] = [];
  let growth = 0;
  for (const { start, end, text } of sortEdits(edits)) {
    if (start === end) spans.push({ start: start + growth, end: start + growth + text.length });
    growth += text.length - (end - start);
  }
  const starts = spans.map(({ start }) => start);
  return (offset) => offset < (spans[countAtMost(starts, offset) - 1]?.end ?? 0);
}
