import { LRUCache } from 'lru-cache';
import type { SourceFunction } from '../../engine/languages/language';
import type { SourceFile } from '../../engine/languages/source-file';
import { countAtMost, type Span, type TextEdit } from '../../engine/syntax/edits';
import { headOf, squeezed } from './head';
import { successorsOf } from './successors';

/** Deletions that a paste or an undo can still bring back. */
const MOST_CUTS = 16;
/** The mark of a character that has been deleted. */
const GONE = -1;

/** One function's way through the versions of a file. */
export interface Trail {
  /** Where the characters that were its name's first and its two parentheses are now. */
  marks: number[];
  /** Its name and parameters when it was last seen. */
  head: string;
  /** Its text in the last whole version. */
  likeness: string;
}

/** A trail whose head went with a deletion, with each mark as a count of the visible characters before it there. */
type Cut = { trail: Trail; ranks: number[] }[];

/**
 * Says which function of an earlier version a function is, where that is certain. Half-typed text parses in any way at
 * all, so a parse is no evidence. Instead each function's name and parentheses are followed as characters.
 */
export class Trails {
  readonly all = new Set<Trail>();
  private readonly cuts = new LRUCache<string, Cut>({ max: MOST_CUTS });
  private byMark: Map<number, Trail> | undefined;

  add(trail: Trail): void {
    this.all.add(trail);
    for (const mark of trail.marks) this.byMark?.set(mark, trail);
  }

  start(file: SourceFile, fn: SourceFunction): Trail {
    const { marks, text } = headOf(file.text, fn);
    const trail = { marks, head: text, likeness: file.textOf(fn) };
    this.add(trail);
    return trail;
  }

  /** A function keeps its trail while it has both its parentheses, or else one mark and the same head. */
  of(file: SourceFile, fn: SourceFunction): Trail | undefined {
    this.byMark ??= new Map([...this.all].flatMap((trail) => trail.marks.map((mark) => [mark, trail])));
    const { marks, text } = headOf(file.text, fn);
    for (const [at, mark] of marks.entries()) {
      const trail = this.byMark.get(mark);
      if (trail?.marks[at] !== mark) continue;
      const enclosed = at === 1 && trail.marks[2] === marks[2];
      if (enclosed || trail.head === text) return trail;
    }
    return undefined;
  }

  functionOf(file: SourceFile, trail: Trail): SourceFunction | undefined {
    const mark = trail.marks.find((mark) => mark !== GONE);
    return mark === undefined ? undefined : file.functionsAt(mark).find((fn) => this.of(file, fn) === trail);
  }

  /** Each edit is to the text that the one before it left. Gives the functions of `after` that the edits touched. */
  follow(before: SourceFile, edits: TextEdit[], after: SourceFile): SourceFunction[] {
    const { written, removed } = this.shift(edits, before);
    for (const span of written) this.paste(after.textOf(span), span.start);

    const spanning = written.reduce(
      (all, { start, end }) => ({ start: Math.min(all.start, start), end: Math.max(all.end, end) }),
      { start: after.text.length, end: 0 },
    );
    // An edit below a function's last line can change where it ends.
    while (spanning.start > 0 && /\s/.test(after.text[spanning.start - 1]!)) spanning.start--;
    const touched = written.length > 0 ? after.analysis.functions(spanning) : [];
    const strangers = (part: (fn: SourceFunction) => Span): SourceFunction[] =>
      touched.filter((fn) => !this.of(after, fn) && written.some((span) => overlap(span, part(fn))));

    const replaced = new Map([...removed].filter(([, trail]) => isLost(trail)));
    if (replaced.size > 0) {
      const arrived = strangers(({ nameSpan }) => nameSpan);
      for (const [old, fn] of successorsOf(before, [...replaced.keys()], after, arrived)) {
        this.attach(replaced.get(old)!, after, fn);
      }
    }
    this.revive(
      after,
      strangers((fn) => fn),
    );
    for (const fn of touched) {
      const trail = this.of(after, fn);
      if (trail) this.attach(trail, after, fn);
    }
    return touched;
  }

  /** Moves the marks. Gives where the new text lies, and the functions whose whole head went at once. */
  private shift(edits: TextEdit[], before: SourceFile): { written: Span[]; removed: Map<SourceFunction, Trail> } {
    const removed = new Map<SourceFunction, Trail>();
    const moved = new Map<Trail, number[]>();
    let written: Span[] = [];
    for (const edit of edits) {
      const growth = edit.text.length - (edit.end - edit.start);
      const cut: Trail[] = [];
      let origin = 0;
      for (const trail of this.all) {
        const marks = moved.get(trail) ?? trail.marks;
        if (marks.every((mark) => mark < edit.start)) continue;
        if (marks.every((mark) => edit.start <= mark && mark < edit.end)) {
          cut.push(trail);
          origin = edit.start - marks[0]! + trail.marks[0]!;
        }
        moved.set(
          trail,
          marks.map((mark) => (mark < edit.start ? mark : mark < edit.end ? GONE : mark + growth)),
        );
      }
      for (const trail of cut) {
        const fn = this.functionOf(before, trail);
        if (fn) removed.set(fn, trail);
      }
      if (cut.length > 0) this.keepCut(cut, before.text.slice(origin, origin + edit.end - edit.start), origin);
      written = written.map((span) => {
        if (span.start >= edit.end) return { start: span.start + growth, end: span.end + growth };
        if (span.end <= edit.start) return span;
        return { start: Math.min(span.start, edit.start), end: Math.max(span.end, edit.end) + growth };
      });
      written.push({ start: edit.start, end: edit.start + edit.text.length });
    }
    for (const [trail, marks] of moved) trail.marks = marks;
    this.byMark = undefined;
    return { written, removed };
  }

  private keepCut(trails: Trail[], text: string, start: number): void {
    const visible = visibleOffsets(text);
    const rankOf = (mark: number): number => countAtMost(visible, mark - start) - 1;
    this.cuts.set(
      squeezed(text),
      trails.map((trail) => ({ trail, ranks: trail.marks.map(rankOf) })),
    );
  }

  /** Text that was deleted and comes back, by a paste, an undo, a moved line or a formatter, brings its marks along. */
  private paste(text: string, start: number): void {
    const cut = this.cuts.get(squeezed(text));
    if (!cut) return;
    const visible = visibleOffsets(text);
    for (const { trail, ranks } of cut) if (isLost(trail)) trail.marks = ranks.map((rank) => start + visible[rank]!);
  }

  /** A function that was deleted bit by bit is itself again once all of its text is back. */
  private revive(file: SourceFile, strangers: SourceFunction[]): void {
    const lost = strangers.length > 0 ? [...this.all].filter(isLost) : [];
    const byHead = new Map<string, Trail[]>();
    for (const trail of lost) byHead.set(trail.head, [...(byHead.get(trail.head) ?? []), trail]);
    for (const fn of strangers) {
      const namesakes = byHead.get(headOf(file.text, fn).text) ?? [];
      const same = namesakes.filter((it) => isLost(it) && squeezed(it.likeness) === squeezed(file.textOf(fn)));
      if (same.length === 1) this.attach(same[0]!, file, fn);
    }
  }

  private attach(trail: Trail, file: SourceFile, fn: SourceFunction): void {
    const { marks, text } = headOf(file.text, fn);
    Object.assign(trail, { marks, head: text });
    this.add(trail);
  }
}

function isLost({ marks }: Trail): boolean {
  return marks.every((mark) => mark === GONE);
}

function overlap(a: Span, b: Span): boolean {
  return Math.max(a.start, b.start) < Math.min(a.end, b.end);
}

function visibleOffsets(text: string): number[] {
  return Array.from(text.matchAll(/\S/g), ({ index }) => index);
}
