import type { SourceFunction } from '../languages/language';
import type { SourceFile } from '../languages/source-file';
import { applyEdits, offsetMapper, type Outcome, refuse, sortEdits, type Span, type TextEdit } from '../syntax/edits';

/**
 * The last check on renames and insertions: parses the result, and requires that every variable of every touched
 * function still has exactly the mentions that it had. Mentions inside inserted text are new, and are left out.
 */
export function confirmBindings(file: SourceFile, edits: TextEdit[]): Outcome {
  if (edits.length === 0) return { ok: true, edits };
  using after = file.edited(applyEdits(file.text, edits));
  const moved = offsetMapper(edits);
  const inserted = insertedSpans(edits);

  for (const fn of touchedFunctions(file, edits)) {
    const start = moved(fn.nameSpan.start);
    const twin = after.functionsAt(start).find((other) => other.nameSpan.start === start);
    if (!twin) return refuse(`The edit would change how ${fn.name} parses.`);
    const own = inserted.filter((span) => twin.start <= span.start && span.start < twin.end);
    const isOld = (offset: number): boolean => !own.some((span) => span.start <= offset && offset < span.end);
    const expected = mentions(file, fn).map((starts) => starts.map(moved));
    const found = mentions(after, twin).map((starts) => starts.filter(isOld));
    if (expected.join(';') !== found.filter((starts) => starts.length > 0).join(';')) {
      return refuse(`The edit would change what a name in ${fn.name} refers to.`);
    }
  }
  return { ok: true, edits };
}

function mentions(file: SourceFile, fn: SourceFunction): number[][] {
  return file.analysis.variables(fn).map(({ occurrences }) => occurrences.map(({ start }) => start));
}

function touchedFunctions(file: SourceFile, edits: TextEdit[]): Iterable<SourceFunction> {
  const starts = sortEdits(edits).map(({ start }) => start);
  let next = 0;
  return file.analysis.functions({ start: starts[0]!, end: starts.at(-1)! }).filter((fn) => {
    while (next < starts.length && starts[next]! <= fn.start) next++;
    return next < starts.length && starts[next]! < fn.end;
  });
}

/** Where pure insertions lie in the new text. */
function insertedSpans(edits: TextEdit[]): Span[] {
  const spans: Span[] = [];
  let growth = 0;
  for (const { start, end, text } of sortEdits(edits)) {
    if (start === end) spans.push({ start: start + growth, end: start + growth + text.length });
    growth += text.length - (end - start);
  }
  return spans;
}
