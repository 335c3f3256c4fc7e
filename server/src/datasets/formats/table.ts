// What every format gives: named columns, rows of cells, and a copy of itself with some rows changed.
import { InputError, isInputError } from '../../engine/errors';
import { type Splice, spliced } from '../bytes';
import type { RowKey, RowPlace } from '../units';

/** By column. A cell that has no type, as in CSV, is given as bytes. */
export type Cells = Record<string, unknown>;

/** A row as its format holds it. */
export interface Entry extends RowPlace {
  /** How much of the file has been read. */
  fraction: number;
  /** Throws an InputError for a row that can't be read, which spoils no other. */
  cells: () => Cells;
}

/** By column, what becomes of a cell. A number or a boolean goes in and comes out as it is spelt. */
export type Revision = Record<string, (old: string) => string>;

export interface Change extends RowKey {
  /** Without one, the row is left out. */
  revision?: Revision;
}

export interface Table {
  columns: string[];
  /** Leaves out blank rows. The cells of other columns than `wanted` may be missing. */
  entries(wanted: string[]): AsyncGenerator<Entry>;
  /** The file's bytes, with changes that must come in the file's order. */
  copy(changes: AsyncIterable<Change>): AsyncGenerator<Uint8Array>;
}

/** So many rows with nothing usable in a column show that it is the wrong one, and not that those rows are bad. */
const HEAD_ROWS = 1000;

/** The first rows that can be read. If none can, that is the file's fault, and the first problem is thrown. */
export async function* firstRows(path: string, entries: AsyncIterable<Entry>): AsyncGenerator<Entry & { row: Cells }> {
  let count = 0;
  let problem: Error | undefined;
  for await (const entry of entries) {
    try {
      yield { ...entry, row: entry.cells() };
      if (++count === HEAD_ROWS) return;
    } catch (error) {
      if (!isInputError(error)) throw error;
      problem ??= new InputError(`${path} has no row that can be read. Line ${entry.line}: ${error.message}`);
    }
  }
  if (count === 0 && problem) throw problem;
}

/** A copy of a text file in which each row, with its line end, can be replaced or removed on its own. */
export function withRowsChanged(
  path: string,
  changes: AsyncIterable<Change>,
  revise: (row: Buffer, revision: Revision) => Uint8Array,
): AsyncGenerator<Uint8Array> {
  async function* splices(): AsyncGenerator<Splice> {
    for await (const { start, end, revision } of changes) {
      yield { start, end, replace: (old) => (revision ? revise(old, revision) : new Uint8Array()) };
    }
  }
  return spliced(path, splices());
}
