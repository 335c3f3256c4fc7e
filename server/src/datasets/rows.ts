// What a row's cells mean. It is the same for every format.
import { InputError } from '../engine/errors';
import { listed, type UsedColumns } from './columns';
import type { Cells } from './formats/table';
import { indexOfLabel, isMissingLabel } from './labels';
import { decode } from './text';
import type { RowUnit } from './units';

/** CodeXGLUE's three layouts: Devign's, BigCloneBench's and CONCODE's. */
export type Layout = 'functions' | 'pairs' | 'descriptions';

/** A row of any layout. */
export interface Row {
  id?: string | number;
  /** A function, the second of a pair, or a description. */
  text: string;
  /** The first function of a pair. */
  partner?: string;
  /** A label's index, or the code that a description stands for. */
  expected?: number | string;
  /** A label that is a word, where the rows are read with no labels to find it among. */
  word?: string;
}

/** New values for a row. A pair's functions are given by their ids. */
export interface RowValues {
  code?: string;
  partner?: string;
  description?: string;
  label?: number;
}

export interface RowReading extends UsedColumns {
  /** The words that stand for the indexes. With these, even if there are none, a row with any other word is refused. */
  labels?: readonly string[];
  /** The user asked for that. */
  ignoresLabels?: boolean;
}

/** JSON's columns are known only from its first rows. A later row's `idx`, `target` and `code` count all the same. */
export function columnsToRead({
  idColumn = 'idx',
  labelColumn = 'target',
  codeColumn = 'code',
}: UsedColumns): Record<'idColumn' | 'labelColumn' | 'codeColumn', string> {
  return { idColumn, labelColumn, codeColumn };
}

/** The unit's row, or else an InputError that says why it has none. */
export function parseRow({ row, problem }: Pick<RowUnit, 'row' | 'problem'>): Row {
  if (!row) throw new InputError(problem);
  return row;
}

export function rowOf(cells: Cells, reading: RowReading): Row {
  const { layout, descriptionColumn, ignoresLabels } = reading;
  const { codeColumn, labelColumn, idColumn } = columnsToRead(reading);
  const id = idOf(cells[idColumn]);
  const textIn = (column: string, what: string): string => {
    const text = textOf(cells[column], column);
    if (!text) throw new InputError(`The row's "${column}" must be ${what}.`);
    return text;
  };
  if (layout === 'descriptions') {
    // CodeXGLUE publishes its test file with the code blank.
    const blank = spellingOf(cells[codeColumn], codeColumn) === '';
    return {
      id,
      text: textIn(descriptionColumn!, 'a description'),
      expected: blank ? undefined : textIn(codeColumn, 'code'),
    };
  }
  return {
    id,
    text: textIn(codeColumn, "a function's source text"),
    partner: layout === 'pairs' ? textIn('first', "a function's source text") : undefined,
    ...(!ignoresLabels && labelOf(spellingOf(cells[labelColumn], labelColumn), reading)),
  };
}

/** Undefined for a cell that isn't text. */
export function textOf(cell: unknown, column: string): string | undefined {
  if (cell instanceof Uint8Array) return decode(cell, `The row's "${column}"`);
  return typeof cell === 'string' ? cell : undefined;
}

/** A cell as a CSV file would spell it. */
export function spellingOf(cell: unknown, column: string): string {
  if (cell === null || cell === undefined) return '';
  if (typeof cell === 'number' || typeof cell === 'bigint' || typeof cell === 'boolean') return String(cell);
  return textOf(cell, column)?.trim() ?? '[…]';
}

function labelOf(label: string, { labels }: RowReading): Pick<Row, 'expected' | 'word'> {
  const expected = indexOfLabel(label, labels ?? []);
  if (expected !== undefined || isMissingLabel(label)) return { expected };
  if (!labels) return { word: label };
  throw new InputError(`The row's label is ${listed([label])}, which is not ${describeLabels(labels)}.`);
}

export function describeLabels(labels: readonly string[]): string {
  return labels.length === 0 ? 'an index or a boolean' : `an index, a boolean or one of ${listed(labels)}`;
}

/** A cell that isn't typed is a number only if nothing is lost by that: `007` and long ids stay text. */
export function idOf(cell: unknown): string | number | undefined {
  if (typeof cell === 'string') return cell || undefined;
  if (typeof cell === 'number') return Number.isNaN(cell) ? undefined : cell;
  if (!(cell instanceof Uint8Array) && typeof cell !== 'bigint') return undefined;
  const text = typeof cell === 'bigint' ? String(cell) : Buffer.from(cell).toString();
  return Number.isSafeInteger(Number(text)) && String(Number(text)) === text ? Number(text) : text || undefined;
}
