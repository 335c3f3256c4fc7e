import { applyEdits, sortEdits, type Span, type TextEdit } from '../engine/syntax/edits';
import { lineStart } from '../engine/syntax/lines';
import type { Suggestion } from '../protocol';

const LINE_END = /\r\n?|\n/;

/** The lines that edits change, in runs. */
export function diffOf(text: string, edits: TextEdit[]): Suggestion['diff'] {
  const hunks: Span[] = [];
  const lineEnd = /[\r\n]|$/g;
  for (const edit of sortEdits(edits)) {
    lineEnd.lastIndex = edit.end;
    const lines = { start: lineStart(text, edit.start), end: lineEnd.exec(text)!.index };
    const last = hunks.at(-1);
    if (last && lines.start <= last.end) last.end = lines.end;
    else hunks.push(lines);
  }
  return hunks.map((hunk) => {
    const removed = text.slice(hunk.start, hunk.end).split(LINE_END);
    const added = applyEdits(text, edits, hunk).split(LINE_END);
    // An insertion leaves the line that it goes before or after as it was.
    while (removed.length > 0 && removed.at(-1) === added.at(-1)) [removed, added].forEach((lines) => lines.pop());
    while (removed.length > 0 && removed[0] === added[0]) [removed, added].forEach((lines) => lines.shift());
    return { removed, added };
  });
}
