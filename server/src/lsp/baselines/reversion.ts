import { unlessRefused } from '../../engine/errors';
import type { SourceFunction, Variable } from '../../engine/languages/language';
import type { SourceFile } from '../../engine/languages/source-file';
import { applyEdits, contains, lineDifferenceOf, type Refusal, refuse, type TextEdit } from '../../engine/syntax/edits';
import { indentationAt } from '../../engine/syntax/lines';
import type { Baselines } from './baselines';
import { parenthesesAfter, squeezed } from './head';
import type { Baseline, Step } from './history';
import { spareIncludes } from './includes';
import { fitted, fittedText, type Snapshot, snapshotOf } from './snapshot';
import { clashOf, netRenames, takeBack } from './take-back';

export interface Reversion {
  ok: true;
  /** The one that was asked about, or the one around it that shares our edit with it. */
  fn: SourceFunction;
  edits: TextEdit[];
  /** The edits take back only what Misnomer did. Otherwise they need the user's consent. */
  allOurs: boolean;
  /** Call it before the edits are made. */
  announce: () => void;
}

/**
 * The edits that take a function back to its baseline, with whatever ours changed outside it. Where the user has typed
 * since our edits, and the two can be told apart, they take back ours alone.
 */
export function reversionOf(baselines: Baselines, file: SourceFile, fn: SourceFunction): Reversion | Refusal {
  const [history, baseline] = [baselines.historyOf(file, fn), baselines.of(file, fn)];
  if (!history || !baseline) return refuse(`${fn.name} has no baseline to go back to. Pin a version to give it one.`);
  const steps = history.steps.slice(baseline.steps, history.done);
  const outer = file.functionsAt(fn.start).find((it) => it.start < fn.start && contains(it, fn));
  if (outer && steps.some(({ shared }) => shared)) return reversionOf(baselines, file, outer);

  const swallowed = file.analysis
    .functions(fn)
    .find(
      (it) =>
        it.start > fn.start &&
        contains(fn, it) &&
        baselines.historyOf(file, it)?.first &&
        !isInside(baselines, file, it, baseline.text),
    );
  if (swallowed) return refuse(`${fn.name} now runs on into ${swallowed.name}, which going back would delete.`);

  const whole = restoring(file, fn, baseline.snapshot);
  const isExact = whole.length === 0 || leadFrom(baseline, steps, file, fn);
  const clash = isExact ? clashOf(file, fn, steps) : undefined;
  if (clash) return refuse(`${fn.name} can't get its old names back. ${clash}`);
  // In a function that has been indented, the lines of a string are safest left where they are.
  const isInPlace = isExact && baseline.snapshot.indentation === indentationAt(file.text, fn.nameSpan.start);
  const ours = isInPlace || whole.length === 0 ? undefined : takeBack(file, fn, steps);
  const own = ours ?? [...whole, ...(whole.length > 0 ? commentEdits(file, fn, baseline.text, steps) : [])];
  const edits = [...own, ...(history.steps.length > 0 ? spareIncludes(file, baselines.includes, own) : [])];
  if (edits.length === 0) return refuse(`${fn.name} is the same as its baseline.`);
  const now = { ...snapshotOf(file, fn), lead: undefined };
  const then = { ...now, rest: applyEdits(file.text, own, { start: fn.nameSpan.end, end: fn.end }) };
  const sides = [
    { snapshot: now, done: history.done },
    { snapshot: then, done: Math.min(history.done, baseline.steps) },
  ];
  const announce = (): void => void (history.reverted = structuredClone(sides));
  return { ok: true, fn, edits, allOurs: isExact || ours !== undefined, announce };
}

/** Whether a function was part of this text when the file was opened. */
function isInside(baselines: Baselines, file: SourceFile, inner: SourceFunction, text: string): boolean {
  const { lead = '' } = baselines.historyOf(file, inner)!.first!.snapshot;
  return squeezed(text).includes(squeezed(lead));
}

/** Whether the steps lead from the baseline to the function as it is, with nothing in between. */
function leadFrom(baseline: Baseline, steps: Step[], file: SourceFile, fn: SourceFunction): boolean {
  const textOf = (snapshot: Snapshot): string => fittedText(snapshot, file, fn);
  const left = [baseline.snapshot, ...steps.map(({ after }) => after)].map(textOf);
  const found = [...steps.map(({ before }) => textOf(before)), file.textOf(fn)];
  return left.every((text, at) => text === found[at]);
}

/** It leaves the function's parentheses alone, since they are how the function is known. */
function restoring(file: SourceFile, fn: SourceFunction, snapshot: Snapshot): TextEdit[] {
  const { lead, rest } = fitted(snapshot, file, fn);
  const wanted = lead + rest;
  let [here, there] = [
    parenthesesAfter(file.text, fn.nameSpan.end, fn.end),
    parenthesesAfter(wanted, lead.length, wanted.length),
  ];
  if (here.length !== there.length) here = there = [];
  const [ours, theirs] = [
    [fn.start - 1, ...here, fn.end],
    [-1, ...there, wanted.length],
  ];
  return ours.slice(1).flatMap((end, at) => {
    const start = ours[at]! + 1;
    const [now, then] = [file.text.slice(start, end), wanted.slice(theirs[at]! + 1, theirs[at + 1])];
    const edit = lineDifferenceOf(now, then);
    return now === then ? [] : [{ start: start + edit.start, end: start + edit.end, text: edit.text }];
  });
}

/** Gives the parameters in the doc comment the names that they have in the baseline. */
function commentEdits(file: SourceFile, fn: SourceFunction, baseline: string, steps: Step[]): TextEdit[] {
  const now = parametersOf(file, fn);
  if (now.every(({ documentation }) => !documentation?.length)) return [];
  using old = file.language.open(baseline);
  const [first] = old.analysis.functions();
  const names = (first && unlessRefused(() => parametersOf(old, first)))?.map(({ name }) => name) ?? [];
  const ours = new Map(netRenames(steps).map(({ from, to }) => [to, from]));
  const known = now.map(({ name }) => ours.get(name) ?? name);
  return now.flatMap(({ name, documentation = [] }, at) => {
    // The user renamed one that has a new name in the place of a name that is gone.
    const isTheirs = names.length === now.length && !names.includes(known[at]!) && !known.includes(names[at]!);
    const text = isTheirs ? names[at]! : known[at]!;
    return text === name ? [] : documentation.map(({ start, end }) => ({ start, end, text }));
  });
}

function parametersOf(file: SourceFile, fn: SourceFunction): Variable[] {
  const close = parenthesesAfter(file.text, fn.nameSpan.end, fn.end)[1] ?? fn.end;
  return file.analysis
    .variables(fn)
    .filter(({ kind, occurrences }) => kind === 'parameter' && occurrences[0]!.start < close);
}
