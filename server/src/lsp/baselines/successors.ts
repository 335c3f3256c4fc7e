import type { SourceFunction } from '../../engine/languages/language';
import type { SourceFile } from '../../engine/languages/source-file';
import { unlessRefused } from '../../engine/errors';
import { headOf, squeezed } from './head';

const WORD = /[\p{ID_Continue}$]+/gu;
/** Under one head, two bodies that share less of their words than this are two functions. */
const LEAST_SHARED = 0.5;

type Key = (file: SourceFile, fn: SourceFunction) => string;

const sameText: Key = (file, fn) => squeezed(file.textOf(fn));
const sameHead: Key = (file, fn) => headOf(file.text, fn).text;

const sameButForNames: Key = (file, fn) => {
  const variables = unlessRefused(() => file.analysis.variables(fn)) ?? [];
  const numbers = new Map([fn, ...variables].map(({ name }, at) => [name, `#${at}`]));
  return squeezed(file.textOf(fn).replace(WORD, (word) => numbers.get(word) ?? word));
};

/**
 * Says which new function each old one became, where one edit replaced them whole, as a reload or a refactoring does.
 * A function that two could be gets none.
 */
export function successorsOf(
  before: SourceFile,
  olds: SourceFunction[],
  after: SourceFile,
  news: SourceFunction[],
): Map<SourceFunction, SourceFunction> {
  const successors = new Map<SourceFunction, SourceFunction>();
  for (const key of [sameText, sameHead, sameButForNames]) {
    const taken = new Set(successors.values());
    const free = news.filter((fn) => !taken.has(fn));
    if (free.length === 0) break;
    const candidates = groups(after, free, key);
    const unmatched = olds.filter((fn) => !successors.has(fn));
    for (const [value, group] of groups(before, unmatched, key)) {
      const matches = candidates.get(value) ?? [];
      // Copies of one text can't be told apart, and keep their order.
      if (matches.length !== group.length || (group.length > 1 && key !== sameText)) continue;
      if (key === sameHead && shared(bodyWords(before, group[0]!), bodyWords(after, matches[0]!)) < LEAST_SHARED)
        continue;
      group.forEach((old, at) => successors.set(old, matches[at]!));
    }
  }
  return successors;
}

function groups(file: SourceFile, functions: SourceFunction[], key: Key): Map<string, SourceFunction[]> {
  const found = new Map<string, SourceFunction[]>();
  for (const fn of functions.toSorted((a, b) => a.start - b.start)) {
    const value = key(file, fn);
    if (!found.get(value)?.push(fn)) found.set(value, [fn]);
  }
  return found;
}

export function bodyWords(file: SourceFile, fn: SourceFunction): Set<string> {
  return new Set(file.textOf({ start: headOf(file.text, fn).marks.at(-1)!, end: fn.end }).match(WORD));
}

/** The Dice coefficient. */
function shared(a: Set<string>, b: Set<string>): number {
  return (2 * [...a].filter((word) => b.has(word)).length) / (a.size + b.size || 1);
}
