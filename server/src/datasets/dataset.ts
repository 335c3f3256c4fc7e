// Opens a data set of any format, and reads its rows.
import { InputError, isInputError, unlessRefused } from '../engine/errors';
import type { LanguageId } from '../engine/languages/language';
import { aboutColumns, chooseColumns, type ColumnOptions, listed, noteOnLabels, type UsedColumns } from './columns';
import { type Format, formatOf, openTable } from './formats';
import { type Entry, firstRows, type Table } from './formats/table';
import { indexOfLabel, isMissingLabel } from './labels';
import { functionsFileOf } from './pairs';
import { describeLabels, rowOf, type RowReading, spellingOf, textOf } from './rows';
import { statOf } from './text';
import type { RowUnit } from './units';

export interface DatasetOptions extends ColumnOptions {
  /** Is told what the user should know of how an input was read. */
  note?: (message: string) => void;
}

export interface Dataset extends RowReading {
  kind: 'dataset';
  path: string;
  /** The usual one for its layout, which it is taken for unless a model says otherwise. */
  languages: LanguageId[];
  format: Format;
  /** All that the file has. For JSON, they are the keys of its first rows. */
  columns: string[];
  table: Table;
  /** For pairs, the file that holds their functions. */
  functions?: string;
}

const OPENING_PARENTHESIS = '('.charCodeAt(0);

/** Enough of a column's values for the user to know it by. */
const SHOWN_LABELS = 5;

export async function openDataset(path: string, options: DatasetOptions = {}): Promise<Dataset> {
  if (!statOf(path).isFile()) throw new InputError(`${path} is not a regular file.`);
  const format = await formatOf(path, options.codeColumn !== undefined && !options.secondary);
  const table = await openTable(path, format);
  const { columns } = table;
  const ignoresLabels = options.labelColumn === false;
  const common = { kind: 'dataset', path, format, columns, table, ignoresLabels } as const;
  if (format === 'pairs') {
    const labelColumn = columns.includes('label') && !ignoresLabels ? 'label' : undefined;
    const functions = functionsFileOf(path);
    return { ...common, layout: 'pairs', languages: ['java'], codeColumn: 'second', labelColumn, functions };
  }
  // An empty file has no wrong columns, and each command says that it has no rows.
  if (columns.length === 0) return { ...common, layout: 'functions', languages: ['c'], codeColumn: 'func' };

  const used = chooseColumns(path, columns, options);
  const languages: LanguageId[] = [used.layout === 'descriptions' ? 'java' : 'c'];
  const dataset: Dataset = { ...common, ...used, languages };
  if (used.layout === 'functions') await requireCode(dataset, used.codeColumn!);
  const note = ignoresLabels ? undefined : noteOnLabels(path, columns, used);
  if (note) options.note?.(note);
  return dataset;
}

/** Each row with an InputError of its own becomes a unit with that problem. */
export async function* rowUnits(dataset: Dataset, language: LanguageId): AsyncGenerator<RowUnit> {
  const { path, layout, table } = dataset;
  await requireLabels(dataset);
  let index = 0;
  for await (const { cells, ...place } of table.entries(wantedOf(dataset))) {
    yield { kind: 'row', path, layout, language, index: index++, ...place, ...contentOf(cells, dataset) };
  }
}

function wantedOf({ codeColumn, descriptionColumn, labelColumn, idColumn }: UsedColumns): string[] {
  return [codeColumn, descriptionColumn, labelColumn, idColumn].filter((column) => column !== undefined);
}

function contentOf(cells: Entry['cells'], reading: RowReading): Pick<RowUnit, 'row' | 'problem' | 'size'> {
  try {
    const row = rowOf(cells(), reading);
    return { row, size: row.text.length + (row.partner?.length ?? 0) };
  } catch (error) {
    if (!isInputError(error)) throw error;
    return { problem: error.message, size: 0 };
  }
}

/** A wrong column gets one message, and not one for each row. */
async function requireCode({ path, columns, table }: Dataset, column: string): Promise<void> {
  let rows = 0;
  for await (const { row } of firstRows(path, table.entries([column]))) {
    // Every cell of a CSV file is text, but a function in any of our languages has a parenthesis.
    const cell = row[column];
    if (cell instanceof Uint8Array ? cell.includes(OPENING_PARENTHESIS) : textOf(cell, column)) return;
    rows++;
  }
  if (rows === 0) return;
  throw new InputError(aboutColumns(path, columns, `has no code in "${column}"`, 'Name another with --code-column.'));
}

/** The same for labels, once it is known which words are labels. */
async function requireLabels({ path, columns, table, labelColumn, labels }: Dataset): Promise<void> {
  if (labelColumn === undefined || labels === undefined) return;
  const unknown = new Set<string>();
  for await (const { row } of firstRows(path, table.entries([labelColumn]))) {
    const label = unlessRefused(() => spellingOf(row[labelColumn], labelColumn)) ?? '';
    if (indexOfLabel(label, labels) !== undefined) return;
    if (!isMissingLabel(label)) unknown.add(label);
  }
  if (unknown.size === 0) return;
  const found = listed([...unknown].slice(0, SHOWN_LABELS));
  const problem = `has ${found} in "${labelColumn}", and a label must be ${describeLabels(labels)}`;
  const advice =
    labels.length === 0
      ? 'Give the words in the order of their indexes with --labels, or name another column with --label-column.'
      : 'Name another column with --label-column, or give --no-label-column.';
  throw new InputError(aboutColumns(path, columns, problem, advice));
}
