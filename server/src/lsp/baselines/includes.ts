import * as z from 'zod';
import type { SourceFile } from '../../engine/languages/source-file';
import { applyEdits, type Span, type TextEdit } from '../../engine/syntax/edits';

/** A line that one of our insertions needed outside its function: an `#include`. */
export const includeSchema = z.object({
  /** With the line end that came with it, before or after. */
  text: z.string(),
  /** How often the file had each of the names that it brings, without it. */
  uses: z.record(z.string(), z.int()),
});
export type Include = z.infer<typeof includeSchema>;

export function includeOf(before: SourceFile, text: string): Include {
  return { text, uses: before.language.rules.usesOf?.(text, before.text) ?? {} };
}

export function isIn({ text }: SourceFile, include: Include): boolean {
  return linesLike(text, include).length > 0;
}

/** Deletes each of our includes that the file has no need of once the edits are made. */
export function spareIncludes({ text, language }: SourceFile, includes: Include[], edits: TextEdit[]): TextEdit[] {
  const deletions = includes.flatMap((include) => {
    // With two, there is no telling which is ours.
    const [line, ...others] = linesLike(text, include);
    return line && others.length === 0 ? [{ include, deletion: { ...line, text: '' } }] : [];
  });
  if (deletions.length === 0) return [];
  const without = applyEdits(text, [...edits, ...deletions.map(({ deletion }) => deletion)]);
  const isSpare = ({ text: line, uses }: Include): boolean =>
    Object.entries(language.rules.usesOf?.(line, without) ?? {}).every(([name, count]) => count <= (uses[name] ?? 0));
  return deletions.filter(({ include }) => isSpare(include)).map(({ deletion }) => deletion);
}

/** The lines that hold just what we wrote, each with its line end. */
function linesLike(text: string, include: Include): Span[] {
  const line = include.text.trim();
  const found: Span[] = [];
  for (let start = text.indexOf(line); start >= 0; start = text.indexOf(line, start + 1)) {
    const end = start + line.length;
    const lineEnd = /^(?:\r\n?|\n)/.exec(text.slice(end, end + 2))?.[0];
    if (lineEnd && /^[\r\n\uFEFF]?$/.test(text[start - 1] ?? '')) found.push({ start, end: end + lineEnd.length });
  }
  return found;
}
