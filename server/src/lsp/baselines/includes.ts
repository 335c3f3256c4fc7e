import * as z from 'zod';
import type { SourceFile } from '../../engine/languages/source-file';
import { applyEdits, type TextEdit } from '../../engine/syntax/edits';

/** A line that one of our insertions needed outside its function: an `#include`. */
export const includeSchema = z.object({
  /** With the line end that came with it, before or after. */
  text: z.string(),
  /** How often the file had each of the names that it brings, without it. */
  uses: z.record(z.string(), z.int()),
});
export type Include = z.infer<typeof includeSchema>;

export function includeOf(before: SourceFile, text: string): Include {
  return { text, uses: usesIn(before.text, before.language.rules.namesBroughtBy?.(text) ?? []) };
}

export function isIn({ text }: SourceFile, include: Include): boolean {
  return text.includes(include.text.trim());
}

/** Deletes each of our includes that the file has no need of once the edits are made. */
export function spareIncludes({ text }: SourceFile, includes: Include[], edits: TextEdit[]): TextEdit[] {
  const deletions = includes.flatMap((include) => {
    const deletion = deletionOf(text, include);
    return deletion ? [{ include, deletion }] : [];
  });
  if (deletions.length === 0) return [];
  const without = applyEdits(text, [...edits, ...deletions.map(({ deletion }) => deletion)]);
  const isSpare = ({ uses }: Include): boolean =>
    Object.entries(usesIn(without, Object.keys(uses))).every(([name, count]) => count <= uses[name]!);
  return deletions.filter(({ include }) => isSpare(include)).map(({ deletion }) => deletion);
}

/** Undefined if the user has changed the line, or has one like it. */
function deletionOf(text: string, include: Include): TextEdit | undefined {
  const line = include.text.trim();
  const start = text.indexOf(line);
  const end = start + line.length;
  if (start < 0 || text.includes(line, end)) return undefined;
  const above = /(?:\r\n?|\n|^\uFEFF?)$/.exec(text.slice(Math.max(0, start - 2), start))?.[0];
  const below = /^(?:\r\n?|\n)/.exec(text.slice(end, end + 2))?.[0];
  return above === undefined || below === undefined ? undefined : { start, end: end + below.length, text: '' };
}

function usesIn(text: string, names: string[]): Record<string, number> {
  const uses = new Map(names.map((name) => [name, 0]));
  for (const [word] of text.matchAll(/\w+/g)) if (uses.has(word)) uses.set(word, uses.get(word)! + 1);
  return Object.fromEntries(uses);
}
