// Reads a Parquet column a page at a time. Hyparquet's own readers hold a whole row group, and pandas puts a million
// rows in one. Values stay as they are stored, since turning decimals and times into JavaScript's would round them.
import { closeSync, openSync, readSync } from 'node:fs';
import type { ColumnMetaData, FileMetaData, SchemaElement, SchemaTree } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { parquetHeader, readPage } from 'hyparquet/src/column.js';
import { DEFAULT_PARSERS } from 'hyparquet/src/convert.js';
import { getMaxDefinitionLevel, getSchemaPath } from 'hyparquet/src/schema.js';
import { InputError } from '../../engine/errors';
import { causeOf } from '../text';

/** A page's header doesn't say how long it is. This leaves room for two long functions as its least and most values. */
const HEADER_BYTES = 256 * 1024;

/** The time stamps of Spark and Hive, which hyparquet can't write. They are laid out as any 12 bytes are. */
const INT96 = { type: 'FIXED_LEN_BYTE_ARRAY', type_length: 12 } as const;

/** A column that holds values. A list or a struct has one or more under it. */
export interface Leaf {
  /** Among the columns of a row group. */
  position: number;
  /** From the schema's root. */
  schemaPath: SchemaTree[];
  /** Its type as stored, with nothing on what the values stand for or how they repeat. */
  stored: SchemaElement;
}

/** A value or a null, with the two levels that place it among a row's lists and structs. */
export interface Slot {
  value: unknown;
  definition: number;
  repetition: number;
}

export function leavesOf({ schema }: FileMetaData): Leaf[] {
  const pathsFrom = (path: SchemaTree[]): SchemaTree[][] => {
    const { children } = path.at(-1)!;
    return children.length === 0 ? [path] : children.flatMap((child) => pathsFrom([...path, child]));
  };
  return pathsFrom(getSchemaPath(schema, [])).map((schemaPath, position) => {
    const { name, type, type_length } = schemaPath.at(-1)!.element;
    return {
      position,
      schemaPath,
      stored: { name, type, type_length, ...(type === 'INT96' && INT96) },
    };
  });
}

/** For each row, the slots of each leaf. A plain column has one. */
export function* readRows(path: string, metadata: FileMetaData, leaves: Leaf[]): Generator<Slot[][]> {
  let file: number | undefined;
  try {
    file = openSync(path, 'r');
    for (const group of metadata.row_groups) {
      const columns = leaves.map((leaf) => byRow(readSlots(file!, group.columns[leaf.position]!.meta_data!, leaf)));
      for (let row = 0; row < group.num_rows; row++) {
        yield columns.map((column) => {
          const next = column.next();
          if (next.done) throw new Error('a column ends early');
          return next.value;
        });
      }
    }
  } catch (error) {
    throw unreadable(path, error);
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

export function unreadable(path: string, error: unknown): InputError {
  return new InputError(`${path} can't be read as Parquet (${causeOf(error)}).`);
}

function* byRow(slots: Iterable<Slot>): Generator<Slot[]> {
  let row: Slot[] = [];
  for (const slot of slots) {
    if (slot.repetition === 0 && row.length > 0) {
      yield row;
      row = [];
    }
    row.push(slot);
  }
  if (row.length > 0) yield row;
}

function* readSlots(file: number, chunk: ColumnMetaData, { schemaPath, stored }: Leaf): Generator<Slot> {
  const decoder = {
    ...{ pathInSchema: chunk.path_in_schema, schemaPath, type: stored.type!, element: stored },
    ...{ codec: chunk.codec, compressors, parsers: DEFAULT_PARSERS, utf8: false },
  };
  const present = getMaxDefinitionLevel(schemaPath);
  let offset = Number(chunk.dictionary_page_offset || chunk.data_page_offset);
  const end = offset + Number(chunk.total_compressed_size);
  const read = (length: number): { view: DataView; offset: number } => {
    const view = new DataView(new ArrayBuffer(Math.min(length, end - offset)));
    if (readSync(file, view, 0, view.byteLength, offset) < view.byteLength) throw new Error('the file is cut short');
    return { view, offset: 0 };
  };

  let dictionary: Parameters<typeof readPage>[3];
  while (offset < end) {
    const head = read(HEADER_BYTES);
    const header = parquetHeader(head);
    offset += head.offset;
    const page = readPage(read(header.compressed_page_size), header, decoder, dictionary, 0);
    offset += header.compressed_page_size;
    const { data = [], definitionLevels, repetitionLevels } = page;
    if (header.type === 'DICTIONARY_PAGE') {
      dictionary = data;
    } else if (!definitionLevels?.length) {
      // A plain column comes with its nulls in place, and no levels.
      for (const value of data) yield { value, definition: value === null ? 0 : present, repetition: 0 };
    } else {
      let next = 0;
      for (const [at, definition] of definitionLevels.entries()) {
        const value: unknown = definition === present ? data[next++] : null;
        yield { value, definition, repetition: repetitionLevels?.[at] ?? 0 };
      }
    }
  }
}
