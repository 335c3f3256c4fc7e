import type { LanguageId, Restructuring } from '../../server/src/engine/languages/language';
import type { SourceFile } from '../../server/src/engine/languages/source-file';
import { applyEdits, type Outcome } from '../../server/src/engine/syntax/edits';
import { insertBefore } from '../../server/src/engine/transforms/insert';
import { renameAt } from '../../server/src/engine/transforms/rename';
import { loadLanguage } from '../../server/src/host/languages';

/** Marks a place in a test's source text. No language uses this character. */
export const CURSOR = '‸';

/** The text without its markers, and where they were. */
export function unmark(marked: string): { text: string; offsets: number[] } {
  const offsets = [...marked.matchAll(new RegExp(CURSOR, 'g'))].map(({ index }, before) => index - before);
  return { text: marked.replaceAll(CURSOR, ''), offsets };
}

function mark(text: string, offsets: number[]): string {
  return applyEdits(
    text,
    offsets.map((start) => ({ start, end: start, text: CURSOR })),
  );
}

/** Drives the engine on marked text. An edit gives the new text, or `refused: ` and the reason. */
export async function cursorTools(id: LanguageId) {
  const language = await loadLanguage(id);
  function at<T>(marked: string, use: (file: SourceFile, offset: number) => T): T {
    const { text, offsets } = unmark(marked);
    using file = language.open(text);
    return use(file, offsets[0] ?? 0);
  }
  const shown = ({ text }: SourceFile, outcome: Outcome) =>
    outcome.ok ? applyEdits(text, outcome.edits) : `refused: ${outcome.reason}`;

  return {
    language,
    at,
    rename: (marked: string, name: string) => at(marked, (file, offset) => shown(file, renameAt(file, offset, name))),
    insert: (marked: string, statement: string) =>
      at(marked, (file, offset) => shown(file, insertBefore(file, offset, statement))),
    /** Marks every mention of the variable at the first marker, so a right answer equals the input. */
    mentions: (marked: string) =>
      at(marked, (file, offset) =>
        mark(file.text, file.variableAt(offset)?.variable.occurrences.map(({ start }) => start) ?? []),
      ),
    /** Marks every insertion point of every function, so a right answer equals the input. */
    points: (marked: string) =>
      at(marked, ({ text, analysis }) =>
        mark(
          text,
          analysis.functions().flatMap((fn) => analysis.insertionPoints(fn).map(({ offset }) => offset)),
        ),
      ),
    /** The text after each rewrite on offer. */
    rewrites: (source: string, kind: Restructuring) =>
      at(source, ({ text, analysis }) =>
        analysis.functions().flatMap((fn) => analysis.rewrites(fn, kind).map(({ edits }) => applyEdits(text, edits))),
      ),
  };
}
