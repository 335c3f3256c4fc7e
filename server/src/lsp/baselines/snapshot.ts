import * as z from 'zod';
import type { SourceFunction } from '../../engine/languages/language';
import type { SourceFile } from '../../engine/languages/source-file';
import { indentationAt, lineEndAt } from '../../engine/syntax/lines';

/** A function's text at one time. */
export const snapshotSchema = z.object({
  /** Up to the end of its name. Without it, the function keeps what it has there now. */
  lead: z.string().optional(),
  /** Without a lead, the name by which it called itself. */
  name: z.string().optional(),
  rest: z.string(),
  /** Of the line that names it. */
  indentation: z.string(),
  lineEnd: z.string(),
});
export type Snapshot = z.infer<typeof snapshotSchema>;

export function snapshotOf({ text }: SourceFile, { start, nameSpan, end }: SourceFunction): Snapshot {
  return {
    lead: text.slice(start, nameSpan.end),
    rest: text.slice(nameSpan.end, end),
    indentation: indentationAt(text, nameSpan.start),
    lineEnd: lineEndAt(text, nameSpan.start),
  };
}

/** The snapshot's text as it would stand in the function's place, which may since have been indented. */
export function fitted(snapshot: Snapshot, file: SourceFile, fn: SourceFunction): { lead: string; rest: string } {
  const now = snapshotOf(file, fn);
  const fit = (text: string): string =>
    snapshot.lineEnd === now.lineEnd ? text : text.replaceAll(snapshot.lineEnd, now.lineEnd);
  const [lead, rest] = [
    snapshot.lead === undefined ? now.lead! : fit(snapshot.lead),
    fit(withCallsRenamed(snapshot, fn.name, now.rest)),
  ];
  if (snapshot.indentation === now.indentation) return { lead, rest };

  const indent = (text: string): string =>
    text.replace(/(?<=[\r\n])[ \t]*(?=\S|$)/g, (blanks) =>
      blanks.startsWith(snapshot.indentation) ? now.indentation + blanks.slice(snapshot.indentation.length) : blanks,
    );
  // The white space in a string is part of its value, so it moves only if it has moved in the function too.
  let indented = '';
  let copied = 0;
  for (const { start, end } of file.language.stringsIn(lead + rest).filter(({ start }) => start >= lead.length)) {
    const string = rest.slice(start - lead.length, end - lead.length);
    indented += indent(rest.slice(copied, start - lead.length));
    indented += now.rest.includes(indent(string)) ? indent(string) : string;
    copied = end - lead.length;
  }
  return { lead: snapshot.lead === undefined ? lead : indent(lead), rest: indented + indent(rest.slice(copied)) };
}

export function fittedText(snapshot: Snapshot, file: SourceFile, fn: SourceFunction): string {
  const { lead, rest } = fitted(snapshot, file, fn);
  return lead + rest;
}

/** A recursive function that has since been renamed, with its calls, must call itself by the new name. */
function withCallsRenamed({ name, rest }: Snapshot, newName: string, now: string): string {
  if (name === undefined || name === newName) return rest;
  const CALL = /[\p{ID_Continue}$]+(?=\s*\()/gu;
  const calls: string[] = now.match(CALL) ?? [];
  const wasRenamed = calls.includes(newName) && !calls.includes(name);
  return wasRenamed ? rest.replace(CALL, (word) => (word === name ? newName : word)) : rest;
}
