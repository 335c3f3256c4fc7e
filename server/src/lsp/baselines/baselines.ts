import * as z from 'zod';
import { ownEdits } from '../../engine/attacks/candidates';
import type { SourceFunction } from '../../engine/languages/language';
import type { SourceFile } from '../../engine/languages/source-file';
import { contains, offsetMapper, type TextEdit } from '../../engine/syntax/edits';
import { type Baseline, baselineOf, type History, historySchema, record, retrace } from './history';
import { type Include, includeOf, includeSchema, isIn } from './includes';
import { fittedText, type Snapshot, snapshotOf } from './snapshot';
import { partsOf } from './take-back';
import { isLost, resemble, type Trail, Trails } from './trails';

/** All that can't be worked out again from the text. */
export const savedSchema = z.object({
  functions: z.array(
    z.object({ marks: z.array(z.int()), head: z.string(), likenesses: z.array(z.string()), history: historySchema }),
  ),
  includes: z.array(includeSchema),
});
export type Saved = z.infer<typeof savedSchema>;

/** What each function of one document is compared with. Every `file` that it is given is the latest version. */
export class Baselines {
  includes: Include[] = [];
  private readonly trails = new Trails();
  private readonly histories = new Map<Trail, History>();
  private readonly touched = new Set<Trail>();

  /** Until it has `started`, each function is as it was opened: a file that is only read is never searched for them all. */
  constructor(private started = false) {}

  /** Undefined for a function that has no earlier version for certain. */
  historyOf(file: SourceFile, fn: SourceFunction): History | undefined {
    if (!this.started) return firstHistory(file, fn, 'opened');
    const trail = this.trails.of(file, fn);
    return trail && this.histories.get(trail);
  }

  of(file: SourceFile, fn: SourceFunction): (Baseline & { text: string }) | undefined {
    const history = this.historyOf(file, fn);
    const baseline = history && baselineOf(history);
    return baseline && { ...baseline, text: fittedText(baseline.snapshot, file, fn) };
  }

  /** For finding the function again in later versions. */
  trailOf(file: SourceFile, fn: SourceFunction): Trail {
    this.start(file);
    const trail = this.trails.of(file, fn) ?? this.trails.start(file, fn);
    if (!this.histories.has(trail)) this.histories.set(trail, { steps: [], done: 0 });
    this.touched.add(trail);
    return trail;
  }

  functionOf(file: SourceFile, trail: Trail): SourceFunction | undefined {
    return this.trails.functionOf(file, trail);
  }

  /** The functions inside it are pinned with it. */
  pin(file: SourceFile, outer: SourceFunction): void {
    for (const fn of functionsWithin(file, outer)) {
      const history = this.written(file, fn);
      history.chosen = { origin: 'pinned', snapshot: copyOf(snapshotOf(file, fn)), steps: history.done };
    }
  }

  reset(file: SourceFile, outer: SourceFunction): void {
    for (const fn of functionsWithin(file, outer)) {
      const history = this.written(file, fn);
      history.chosen = undefined;
      const { first } = history;
      if (first && this.of(file, fn)?.text !== fittedText(first.snapshot, file, fn)) history.chosen = first;
    }
  }

  /** Each edit is to the text that the one before it left. */
  follow(before: SourceFile, edits: TextEdit[], after: SourceFile): void {
    this.start(before);
    // Once our line has gone, one like it is the user's.
    this.includes = this.includes.filter((include) => isIn(after, include));
    for (const fn of this.trails.follow(before, edits, after)) {
      const trail = this.trails.of(after, fn);
      if (!trail) continue;
      this.touched.add(trail);
      const history = this.histories.get(trail)!;
      const { done } = history;
      retrace(history, (snapshot) => fittedText(snapshot, after, fn) === after.textOf(fn));
      const redone = history.steps.slice(done, history.done).flatMap(({ includes }) => includes);
      this.claim(redone.filter((include) => isIn(after, include) && !isIn(before, include)));
    }
  }

  /** Notes that these edits, which have been followed, were ours. */
  recordOurs(before: SourceFile, edits: TextEdit[], after: SourceFile): void {
    const reach = {
      start: Math.min(...edits.map(({ start }) => start)),
      end: Math.max(...edits.map(({ end }) => end)),
    };
    const edited = before.analysis.functions(reach).filter((fn) => ownEdits(fn, edits).length > 0);
    const inside = new Set(edited.flatMap((fn) => ownEdits(fn, edits)));
    const outside = edits.filter((edit) => !inside.has(edit));
    const includes = outside.filter(({ start, end }) => start === end).map(({ text }) => includeOf(before, text));
    this.claim(includes);

    const moved = offsetMapper(edits);
    for (const old of edited) {
      const name = moved(old.nameSpan.start);
      const fn = after.functionsAt(name).find(({ nameSpan }) => nameSpan.start === name);
      if (!fn) continue;
      const trail = this.trailOf(after, fn);
      const history = this.histories.get(trail)!;
      resemble(trail, copyOf(after.textOf(fn)));
      // An edit that leads back to an earlier text, as removing a trigger does, is an undo.
      if (retrace(history, (snapshot) => fittedText(snapshot, after, fn) === after.textOf(fn))) continue;
      history.first ??= { origin: 'attacked', snapshot: copyOf(snapshotOf(before, old)), steps: 0 };
      const comments = before.analysis.variables(old).flatMap(({ documentation = [] }) => documentation);
      const inComment = edits.filter((edit) => comments.some((span) => contains(span, edit)));
      record(history, {
        before: copyOf({ ...snapshotOf(before, old), lead: undefined, name: old.name }),
        after: copyOf({ ...snapshotOf(after, fn), lead: undefined, name: fn.name }),
        parts: copyOf(partsOf(before, ownEdits(old, edits), after, fn)),
        includes,
        shared: ownEdits(old, edits).length + inComment.length < new Set([...inside, ...inComment]).size,
      });
    }
  }

  /**
   * Makes a version that came from disk the baseline of each function that it changed, but for a pinned one. Gives a
   * way to take that back.
   */
  reload(before: SourceFile, edits: TextEdit[], after: SourceFile): () => void {
    this.start(before);
    const texts = new Map(before.analysis.functions().map((fn) => [this.trails.of(before, fn), before.textOf(fn)]));
    this.follow(before, edits, after);
    const replaced = new Map<Trail, History>();
    let changed: SourceFunction | undefined;
    for (const fn of after.analysis.functions()) {
      const known = this.trails.of(after, fn);
      // A rename that it shares with the function around it goes when that one's history does.
      const isShared =
        known && changed && contains(changed, fn) && this.histories.get(known)!.steps.some(({ shared }) => shared);
      if (known && texts.get(known) === after.textOf(fn) && !isShared) continue;
      // A text that one of our steps knows, such as after `git stash` or `git stash pop`, is an undo or a redo.
      const isNow = (snapshot: Snapshot): boolean => fittedText(snapshot, after, fn) === after.textOf(fn);
      if (known && !isShared && retrace(this.histories.get(known)!, isNow)) continue;
      if (!changed || !contains(changed, fn)) changed = fn;
      const trail = this.trailOf(after, fn);
      const history = this.histories.get(trail)!;
      const chosen = history.chosen?.origin === 'pinned' ? { ...history.chosen, steps: 0 } : undefined;
      replaced.set(trail, history);
      resemble(trail, copyOf(after.textOf(fn)));
      this.histories.set(trail, copyOf({ ...firstHistory(after, fn, 'reloaded'), chosen }));
    }
    return () => replaced.forEach((history, trail) => this.histories.set(trail, history));
  }

  /** A function may go back to its saved text in one jump, and is then known by it. */
  saved(file: SourceFile): void {
    for (const fn of this.touched.size > 0 ? file.analysis.functions() : []) {
      const trail = this.trails.of(file, fn);
      if (trail && this.touched.has(trail)) resemble(trail, copyOf(file.textOf(fn)));
    }
  }

  save(): Saved {
    const functions = [...this.touched]
      .filter((trail) => !isLost(trail))
      .map((trail) => ({ ...trail, history: this.histories.get(trail)! }));
    return { functions, includes: this.includes };
  }

  /** `file` has the text that it had when it was saved. */
  restore(file: SourceFile, { functions, includes }: Saved): void {
    this.includes = includes;
    for (const { history, ...trail } of functions) {
      this.trails.add(trail);
      this.histories.set(trail, history);
      this.touched.add(trail);
    }
    this.start(file);
  }

  private claim(includes: Include[]): void {
    this.includes = [...new Map([...this.includes, ...includes].map((it) => [it.text.trim(), it])).values()];
  }

  private start(file: SourceFile): void {
    if (this.started) return;
    this.started = true;
    for (const fn of file.analysis.functions().filter((fn) => !this.trails.of(file, fn))) {
      this.histories.set(this.trails.start(file, fn), firstHistory(file, fn, 'opened'));
    }
  }

  /** A function's history, to be written to. */
  private written(file: SourceFile, fn: SourceFunction): History {
    return this.histories.get(this.trailOf(file, fn))!;
  }
}

function firstHistory(file: SourceFile, fn: SourceFunction, origin: 'opened' | 'reloaded'): History {
  return { first: { origin, snapshot: snapshotOf(file, fn), steps: 0 }, steps: [], done: 0 };
}

function functionsWithin(file: SourceFile, outer: SourceFunction): SourceFunction[] {
  return file.analysis.functions(outer).filter((fn) => contains(outer, fn));
}

/** A slice of a string keeps the whole of that version of the file in memory, and a clone doesn't. */
function copyOf<T>(value: T): T {
  return structuredClone(value);
}
