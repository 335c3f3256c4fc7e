/** A stretch of text in UTF-16 offsets; `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
}

export interface TextEdit extends Span {
  text: string;
}

export interface Refusal {
  ok: false;
  /** A sentence for the user. It can quote their code, so show it as plain text. */
  reason: string;
}

/** What every transform returns. */
export type Outcome = { ok: true; edits: TextEdit[] } | Refusal;

export function refuse(reason: string): Refusal {
  return { ok: false, reason };
}

export function contains(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

/** True for a cursor inside the span or at either end of it. */
export function touches(span: Span, offset: number): boolean {
  return span.start <= offset && offset <= span.end;
}

/** Insertions at one offset keep their order, and come before a replacement that starts there. */
export function sortEdits(edits: readonly TextEdit[]): TextEdit[] {
  return edits.toSorted((a, b) => a.start - b.start || a.end - b.end);
}

/** Applies edits that all refer to `text`. With `within`, gives just that stretch and ignores edits outside it. */
export function applyEdits(text: string, edits: readonly TextEdit[], within?: Span): string {
  const span = within ?? { start: 0, end: text.length };
  let result = '';
  let copied = span.start;
  for (const edit of sortEdits(edits.filter((edit) => contains(span, edit)))) {
    if (edit.start < copied) throw new RangeError(`Two edits overlap at offset ${edit.start}.`);
    result += text.slice(copied, edit.start) + edit.text;
    copied = edit.end;
  }
  return result + text.slice(copied, span.end);
}

/** Maps the start of a token in the old text to its start after the edits. */
export function offsetMapper(edits: readonly TextEdit[]): (offset: number) => number {
  const sorted = sortEdits(edits);
  const ends = sorted.map((edit) => edit.end);
  let growth = 0;
  const shifts = [0, ...sorted.map((edit) => (growth += edit.text.length - (edit.end - edit.start)))];
  return (offset) => offset + shifts[countAtMost(ends, offset)]!;
}

/** How many of the ascending `values` are at most `limit`. */
export function countAtMost(values: readonly number[], limit: number): number {
  let [low, high] = [0, values.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (values[middle]! <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The one edit that turns `before` into `after`, leaving their common start and end alone. */
export function differenceOf(before: string, after: string): TextEdit {
  const BLOCK = 1024;
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head + BLOCK <= shorter && before.slice(head, head + BLOCK) === after.slice(head, head + BLOCK)) head += BLOCK;
  while (head < shorter && before[head] === after[head]) head++;

  let tail = 0;
  const block = (text: string): string => text.slice(text.length - tail - BLOCK, text.length - tail);
  while (head + tail + BLOCK <= shorter && block(before) === block(after)) tail += BLOCK;
  while (head + tail < shorter && before[before.length - tail - 1] === after[after.length - tail - 1]) tail++;
  return { start: head, end: before.length - tail, text: after.slice(head, after.length - tail) };
}

/** The same in whole lines, so that it splits neither a character nor a CRLF. */
export function lineDifferenceOf(before: string, after: string): TextEdit {
  const differing = differenceOf(before, after);
  const start = before.slice(0, differing.start).lastIndexOf('\n') + 1;
  const end = before.indexOf('\n', differing.end) + 1 || before.length;
  return { start, end, text: after.slice(start, after.length - (before.length - end)) };
}
