import type { SourceFunction } from '../../engine/languages/language';
import type { SourceFile } from '../../engine/languages/source-file';
import { contains, lineDifferenceOf, type Refusal, refuse, type TextEdit } from '../../engine/syntax/edits';
import type { Baselines } from './baselines';
import { parenthesesAfter, squeezed } from './head';
import type { Baseline, Step } from './history';
import { spareIncludes } from './includes';
import { fitted, fittedText, type Snapshot } from './snapshot';

export interface Reversion {
  ok: true;
  /** The one that was asked about, or the one around it that shares our edit with it. */
  fn: SourceFunction;
  edits: TextEdit[];
  /** The edits take back only what Misnomer did. Otherwise they need the user's consent. */
  allOurs: boolean;
}

/** The edits that take a function back to its baseline, with whatever our edits since then changed outside it. */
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

  const own = [...restoring(file, fn, baseline.snapshot), ...commentEdits(file, fn, steps)];
  const edits = [...own, ...spareIncludes(file, baselines.includes, own)];
  if (edits.length === 0) return refuse(`${fn.name} is the same as its baseline.`);
  return { ok: true, fn, edits, allOurs: own.length === 0 || leadFrom(baseline, steps, file, fn) };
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

/** Gives the parameters in the doc comment the names that they had before the steps. */
function commentEdits(file: SourceFile, fn: SourceFunction, steps: Step[]): TextEdit[] {
  if (steps.every(({ documented }) => documented.length === 0)) return [];
  return file.analysis.variables(fn).flatMap(({ name, documentation = [] }) => {
    const text = steps.reduceRight((now, { documented }) => documented.find(([, to]) => to === now)?.[0] ?? now, name);
    return text === name ? [] : documentation.map(({ start, end }) => ({ start, end, text }));
  });
}
