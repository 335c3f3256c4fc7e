import { LRUCache } from 'lru-cache';
import type { SourceFunction } from '../../engine/languages/language';
import type { SourceFile } from '../../engine/languages/source-file';
import { contains, countAtMost, type Span, type TextEdit } from '../../engine/syntax/edits';
import { headOf, squeezed } from './head';
import { Batch, GONE } from './marks';
import { bodyWords, successorsOf } from './successors';

/** Deletions that a paste or an undo can still bring back. */
const MOST_CUTS = 16;
/** Whole versions, besides the first, that a function is still known by. */
const LIKENESSES = 3;

/** One function's way through the versions of a file. */
export interface Trail {
  /** Where the characters that were its name's first and its two parentheses are now. */
  marks: number[];
  /** Its name and parameters when it was last seen. */
  head: string;
  /** Its text in the first whole version, and in the latest few. */
  likenesses: string[];
}

/** A trail whose head went with a deletion, with each mark as a count of the visible characters before it there. */
type Cut = { trail: Trail; ranks: number[]; isWhole: boolean }[];

/**
 * Says which function of an earlier version a function is, where that is certain. Half-typed text parses in any way at
 * all, so a parse is no evidence. Instead each function's name and parentheses are followed as characters.
 */
export class Trails {
  readonly all = new Set<Trail>();
  private readonly cuts = new LRUCache<string, Cut>({ max: MOST_CUTS });
  /** The cuts of the change at hand. */
  private readonly fresh = new Set<Cut>();
  private byMark: Map<number, Trail> | undefined;

  add(trail: Trail): void {
    this.all.add(trail);
    for (const mark of trail.marks) this.byMark?.set(mark, trail);
  }

  start(file: SourceFile, fn: SourceFunction): Trail {
    const { marks, text } = headOf(file.text, fn);
    const trail = { marks, head: text, likenesses: [file.textOf(fn)] };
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
    this.fresh.clear();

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
    const moved = new Map([...this.all].filter((trail) => !isLost(trail)).map((trail) => [trail, trail.marks]));
    let written: Span[] = [];
    for (const batch of Batch.allOf(edits)) {
      const cuts = new Map<TextEdit, { span: Span; trails: Trail[] }>();
      for (const [trail, marks] of moved) {
        moved.set(trail, batch.shift(marks));
        const edit = batch.removerOf(marks);
        if (!edit) continue;
        const start = edit.start - marks[0]! + trail.marks[0]!;
        if (!cuts.has(edit)) cuts.set(edit, { span: { start, end: start + edit.end - edit.start }, trails: [] });
        cuts.get(edit)!.trails.push(trail);
      }
      for (const { span, trails } of cuts.values()) this.keepCut(before, span, trails, removed);
      written = batch.written(written);
    }
    for (const [trail, marks] of moved) trail.marks = marks;
    this.byMark = undefined;
    return { written, removed };
  }

  private keepCut(before: SourceFile, span: Span, trails: Trail[], removed: Map<SourceFunction, Trail>): void {
    const text = before.textOf(span);
    const visible = visibleOffsets(text);
    const functions = new Map(before.analysis.functions(span).map((fn) => [this.of(before, fn), fn]));
    const cut = trails.map((trail) => {
      const fn = functions.get(trail);
      if (fn) removed.set(fn, trail);
      const isWhole = fn !== undefined && contains(span, fn) && bodyWords(before, fn).size > 0;
      return { trail, isWhole, ranks: trail.marks.map((mark) => countAtMost(visible, mark - span.start) - 1) };
    });
    this.cuts.set(squeezed(text), cut);
    this.fresh.add(cut);
  }

  /**
   * Text that was deleted and comes back, by a paste, an undo, a moved line or a formatter, brings its marks along.
   * Many functions share a head, so one without its body counts only within the same change.
   */
  private paste(text: string, start: number): void {
    const cut = this.cuts.get(squeezed(text));
    if (!cut) return;
    const visible = visibleOffsets(text);
    for (const { trail, ranks, isWhole } of cut) {
      if (isLost(trail) && (isWhole || this.fresh.has(cut))) trail.marks = ranks.map((rank) => start + visible[rank]!);
    }
  }

  /** A function that was deleted bit by bit is itself again once all of its text is back. */
  private revive(file: SourceFile, strangers: SourceFunction[]): void {
    if (strangers.length === 0) return;
    const lost = [...this.all].filter(isLost);
    for (const fn of strangers) {
      const text = squeezed(file.textOf(fn));
      const same = lost.filter((trail) => isLost(trail) && squeezedLikenesses(trail).has(text));
      if (same.length === 1) this.attach(same[0]!, file, fn);
    }
  }

  private attach(trail: Trail, file: SourceFile, fn: SourceFunction): void {
    const { marks, text } = headOf(file.text, fn);
    Object.assign(trail, { marks, head: text });
    this.add(trail);
  }
}

export function resemble(trail: Trail, text: string): void {
  const [first, ...later] = trail.likenesses;
  trail.likenesses = [first!, ...[...later.filter((it) => it !== text), text].slice(-LIKENESSES)];
}

const squeezedBefore = new WeakMap<string[], Set<string>>();

function squeezedLikenesses({ likenesses }: Trail): Set<string> {
  if (!squeezedBefore.has(likenesses)) squeezedBefore.set(likenesses, new Set(likenesses.map(squeezed)));
  return squeezedBefore.get(likenesses)!;
}

export function isLost({ marks }: Trail): boolean {
  return marks.every((mark) => mark === GONE);
}

function overlap(a: Span, b: Span): boolean {
  return Math.max(a.start, b.start) < Math.min(a.end, b.end);
}

function visibleOffsets(text: string): number[] {
  return Array.from(text.matchAll(/\S/g), ({ index }) => index);
}
