import { isBlank, type Line, readLines } from '../json-lines';
import { readElements, withElementsChanged } from './json-array';
import { cellsOfJson, revisedJson } from './json-row';
import { type Entry, firstRows, type Table, withRowsChanged } from './table';

/** JSON has no header, so the columns are the keys in about this much of the file. It takes a millisecond or two. */
const HEAD_BYTES = 128 * 1024;

export function openJsonLines(path: string): Promise<Table> {
  return tableOf(path, readLines, (changes) => withRowsChanged(path, changes, revisedJson));
}

export function openJsonArray(path: string): Promise<Table> {
  return tableOf(path, readElements, (changes) => withElementsChanged(path, changes));
}

async function tableOf(
  path: string,
  split: (path: string) => AsyncGenerator<Line>,
  copy: Table['copy'],
): Promise<Table> {
  async function* entries(wanted: string[]): AsyncGenerator<Entry> {
    for await (const row of split(path)) {
      const { line, start, end, fraction, bytes } = row;
      if (!isBlank(row)) yield { line, start, end, fraction, cells: () => cellsOfJson(bytes, wanted) };
    }
  }
  const columns = new Set<string>();
  for await (const { row, end } of firstRows(path, entries([]))) {
    for (const key of Object.keys(row)) columns.add(key);
    if (end > HEAD_BYTES) break;
  }
  return { columns: [...columns], entries, copy };
}
