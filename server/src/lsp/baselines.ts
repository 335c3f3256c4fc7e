import type { SourceFunction } from '../engine/languages/language';
import type { SourceFile } from '../engine/languages/source-file';
import { differenceOf, type TextEdit } from '../engine/syntax/edits';

/** How many baselines are kept for functions that have gone, and may be typed or pasted back. */
const MOST_ORPHANS = 64;

interface Baseline {
  name: string;
  /** The function's text before its first edit. */
  opened: string;
  pinned?: string;
}

/** The text that each function of one document is compared with. Only edited or pinned functions have an entry. */
export class Baselines {
  /** By the offset of the function's name. An entry outlives a parse error that hides its function for a while. */
  private anchored = new Map<number, Baseline>();
  private orphans: Baseline[] = [];

  /** Undefined for a function that is as it was opened. */
  textOf(fn: SourceFunction): string | undefined {
    const baseline = this.anchored.get(fn.nameSpan.start);
    return baseline?.pinned ?? baseline?.opened;
  }

  isPinned(fn: SourceFunction): boolean {
    return this.anchored.get(fn.nameSpan.start)?.pinned !== undefined;
  }

  pin(file: SourceFile, fn: SourceFunction): void {
    const now = capture(file, fn);
    this.anchored.set(fn.nameSpan.start, { ...(this.anchored.get(fn.nameSpan.start) ?? now), pinned: now.opened });
  }

  reset(fn: SourceFunction): void {
    delete this.anchored.get(fn.nameSpan.start)?.pinned;
  }

  /** Carries each baseline over to the next version of the file. */
  follow(before: SourceFile, after: SourceFile): void {
    const change = differenceOf(before.text, after.text);
    const olds = before.analysis.functions(change);
    const news = after.analysis.functions({ start: change.start, end: change.start + change.text.length });
    const successors = pairUp(before, olds, after, news, change);
    const next = new Map<number, Baseline>();

    for (const old of olds) {
      const successor = successors.get(old);
      const unchanged = successor && after.textOf(successor) === before.textOf(old);
      const baseline = this.anchored.get(old.nameSpan.start) ?? (unchanged ? undefined : capture(before, old));
      if (!baseline) continue;
      if (successor) next.set(successor.nameSpan.start, { ...baseline, name: successor.name });
      this.anchored.delete(old.nameSpan.start);
      if (!successor) this.anchored.set(old.nameSpan.start, baseline);
    }
    const taken = new Set([...successors.values()].map((fn) => fn.nameSpan.start));
    for (const [anchor, baseline] of this.anchored) {
      const moved = survivor(anchor, change);
      if (moved === undefined || taken.has(moved)) this.orphans.push(baseline);
      else next.set(moved, baseline);
    }
    this.orphans = this.orphans.slice(-MOST_ORPHANS);
    for (const fn of news) {
      if (next.has(fn.nameSpan.start)) continue;
      const index = this.orphans.findLastIndex(({ name }) => name === fn.name);
      if (index >= 0 && !taken.has(fn.nameSpan.start)) next.set(fn.nameSpan.start, this.orphans.splice(index, 1)[0]!);
    }
    this.anchored = next;
  }
}

function capture(file: SourceFile, fn: SourceFunction): Baseline {
  // A slice of a string keeps the whole of that version of the file in memory; a clone doesn't.
  return structuredClone({ name: fn.name, opened: file.textOf(fn) });
}

/** Where the character at `offset` is after the change, unless it was replaced. */
function survivor(offset: number, { start, end, text }: TextEdit): number | undefined {
  if (offset < start) return offset;
  return offset >= end ? offset + text.length - (end - start) : undefined;
}

/** Says which new function each old one became, by the strongest evidence first. */
function pairUp(
  before: SourceFile,
  olds: SourceFunction[],
  after: SourceFile,
  news: SourceFunction[],
  change: TextEdit,
): Map<SourceFunction, SourceFunction> {
  type Key = (fn: SourceFunction) => string | number | undefined;
  const header = (file: SourceFile): Key => {
    return (fn) => /^.*/.exec(file.textOf({ start: fn.nameSpan.start, end: fn.end }))![0];
  };
  const evidence: [Key, Key][] = [
    [(fn) => before.textOf(fn), (fn) => after.textOf(fn)],
    [header(before), header(after)],
    [(fn) => fn.name, (fn) => fn.name],
    // The function's own name was edited.
    [(fn) => (fn.start <= change.start ? fn.start : undefined), (fn) => fn.start],
  ];
  const successors = new Map<SourceFunction, SourceFunction>();
  const free = new Set(news);
  for (const [oldKey, newKey] of evidence) {
    const candidates = new Map<ReturnType<Key>, SourceFunction[]>();
    for (const fn of [...free].reverse()) {
      const key = newKey(fn);
      if (!candidates.get(key)?.push(fn)) candidates.set(key, [fn]);
    }
    for (const old of olds.filter((fn) => !successors.has(fn))) {
      const successor = candidates.get(oldKey(old))?.pop();
      if (!successor) continue;
      successors.set(old, successor);
      free.delete(successor);
    }
  }
  return successors;
}
