import { pipeline, Readable } from 'node:stream';
import { CsvError, type Info, type Options, parse } from 'csv-parse';
import { parse as parseSync } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';
import { InputError } from '../../engine/errors';
import { headOf, readBlocks, ROW_BYTES, TOO_LONG } from '../bytes';
import { LINE_FEED } from '../json-lines';
import { decode, requireText } from '../text';
import type { RowPlace } from '../units';
import { type Cells, type Entry, type Revision, type Table, withRowsChanged } from './table';

/** Excel writes semicolons where the comma is the decimal mark. */
const DELIMITERS = [',', ';', '\t', '|'];

const BYTE_ORDER_MARK = '\uFEFF';

/** The parser can't pass over a cell without holding it. One of this size stops the file; a shorter one, its row. */
const LONGEST_CELL = 8 * ROW_BYTES;

/** A spreadsheet takes a cell that starts so for a formula, quoted or not. */
const FORMULA = /^[=+\-@]/;

interface Dialect {
  delimiter: string;
  /** Bytes before the first cell. */
  skipped: number;
}

interface Fields extends RowPlace {
  fields: Buffer[];
  fraction: number;
}

/** `usual` is the delimiter that the file's name stands for. */
export async function openCsv(path: string, usual: string): Promise<Table> {
  const head = await headOf(path);
  // Excel's "Unicode text" would otherwise be blamed for its quotes.
  requireText(Buffer.from(head.split('\n', 1)[0]!), path);
  const dialect = dialectOf(head, usual);
  const columns = await headerOf(path, dialect);

  async function* entries(wanted: string[]): AsyncGenerator<Entry> {
    let isHeader = true;
    for await (const { fields, ...place } of readFields(path, dialect)) {
      if (dialect.delimiter === '\t' && isSeveralRows(fields, columns, wanted)) {
        throw new InputError(
          `${path}:${place.line}: A cell starts with a quote, which takes in the rows below it. Put that cell in quotes, and double its own.`,
        );
      }
      const cells = (): Cells => {
        if (place.end - place.start > ROW_BYTES) throw new InputError(TOO_LONG);
        // A cell too many or too few may have moved the others into the wrong columns.
        if (fields.length < columns.length || !areBlank(fields.slice(columns.length))) {
          throw new InputError(`The header has ${columns.length} cells, and the row has ${fields.length}.`);
        }
        return Object.fromEntries(wanted.map((column) => [column, fields[columns.indexOf(column)]]));
      };
      if (!isHeader) yield { ...place, cells };
      isHeader = false;
    }
  }
  const revise = (row: Buffer, revision: Revision): Buffer => revisedFields(row, revision, columns, dialect);
  return { columns, entries, copy: (changes) => withRowsChanged(path, changes, revise) };
}

/** Goes by the header alone, since code is full of commas and semicolons. */
function dialectOf(head: string, usual: string): Dialect {
  const unquoted = head.replace(/"[^"]*"/g, '"');
  const header = unquoted.split(/[\r\n]/).find((line) => line.trim() !== '') ?? '';
  const count = (delimiter: string): number => header.split(delimiter).length;
  const [delimiter] = [usual, ...DELIMITERS].sort((a, b) => count(b) - count(a));
  return { delimiter: delimiter!, skipped: head.startsWith(BYTE_ORDER_MARK) ? Buffer.byteLength(BYTE_ORDER_MARK) : 0 };
}

function optionsOf({ delimiter }: Dialect): Options {
  return {
    delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    // As bytes, so that a cell that isn't UTF-8 spoils no other. The parser's own `bom` would turn decoding back on.
    encoding: null,
    relax_column_count: true,
    // Many programs write tab-separated text with no quoting, and then a quote is just a character of the code.
    relax_quotes: delimiter === '\t',
    max_record_size: LONGEST_CELL,
  };
}

async function headerOf(path: string, dialect: Dialect): Promise<string[]> {
  for await (const { fields } of readFields(path, dialect)) return fields.map((field) => decode(field, path));
  return [];
}

/** Every row that isn't blank, the header first. */
async function* readFields(path: string, dialect: Dialect): AsyncGenerator<Fields> {
  let fraction = 0;
  async function* blocks(): AsyncGenerator<Buffer> {
    for await (const block of readBlocks(path)) {
      fraction = block.fraction;
      yield block.bytes.subarray(block.offset === 0 ? dialect.skipped : 0);
    }
  }
  let line = 1;
  let start = dialect.skipped;
  // Lines are counted here, as the parser counts a CRLF inside quotes twice.
  const locate = (fields: Buffer[], { bytes }: Info): Fields => {
    const row = { fields, line, start, end: dialect.skipped + bytes, fraction };
    line += fields.reduce((sum, field) => sum + lineFeedsIn(field), 1);
    start = row.end;
    return row;
  };
  // The parser's types know only rows of strings.
  const parser = parse({ ...optionsOf(dialect), on_record: locate as unknown as Options['on_record'] });
  try {
    // The pipeline's errors reach the loop through its last stream.
    const rows = pipeline(Readable.from(blocks()), parser, () => undefined) as AsyncIterable<Fields>;
    for await (const row of rows) if (!areBlank(row.fields)) yield row;
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    // Quoted code spans lines, so after a stray quote there is no telling where the next row starts.
    if (error.code === 'CSV_MAX_RECORD_SIZE') {
      throw new InputError(`${path}:${line}: A cell has over ${LONGEST_CELL} bytes. Is a quote left open?`);
    }
    throw new InputError(
      `${path}:${line}: The row's quotes don't pair up. Put a cell that holds a quote in quotes, and double that quote.`,
    );
  }
}

/** In a file without quoting, each line that a stray quote has joined has the cells of a whole row. Code is indented. */
function isSeveralRows(fields: Buffer[], columns: string[], wanted: string[]): boolean {
  const width = columns.length;
  if (width < 2 || !fields.some((field) => field.includes(LINE_FEED))) return false;
  const lines = fields.join('\t').split('\n');
  const mayBeCode = fields.every((field, at) => !field.includes(LINE_FEED) || wanted.includes(columns[at]!));
  return lines.every((line) => !(mayBeCode && line.startsWith('\t')) && line.split('\t').length === width);
}

function lineFeedsIn(field: Buffer): number {
  let count = 0;
  for (let at = field.indexOf(LINE_FEED); at >= 0; at = field.indexOf(LINE_FEED, at + 1)) count++;
  return count;
}

function areBlank(fields: Buffer[]): boolean {
  return fields.every((field) => field.toString().trim() === '');
}

/** Only the changed cells are written anew, so the others keep their bytes, leading zeros and quotes included. */
function revisedFields(row: Buffer, revision: Revision, columns: string[], dialect: Dialect): Buffer {
  const { delimiter } = dialect;
  const pieces: Buffer[] = [];
  let start = 0;
  let copied = 0;
  parseSync(row, {
    ...optionsOf(dialect),
    cast: (field, { index, bytes: end, quoting }) => {
      const column = columns[index];
      if (column !== undefined && Object.hasOwn(revision, column)) {
        const old = String(field);
        const text = stillText(old, revision[column]!(old));
        // A reader of tab-separated text may know nothing of quoting.
        const isBare = delimiter === '\t' && !quoting && !/^"|[\t\r\n]/.test(text);
        const cell = isBare
          ? text
          : stringify([[text]], { delimiter, quoted: quoting, quoted_match: /[\r\n]/, eof: false });
        pieces.push(row.subarray(copied, start), Buffer.from(cell));
        copied = end;
      }
      start = end + delimiter.length;
    },
  });
  return Buffer.concat([...pieces, row.subarray(copied)]);
}

/**
 * An edit must not turn text into a formula, as a trigger at the start of a description could. Code that already starts
 * with `@Override` stays as it is: the usual apostrophe would become part of it for every other reader.
 */
function stillText(old: string, text: string): string {
  return FORMULA.test(text) && text[0] !== old[0] ? ` ${text}` : text;
}
