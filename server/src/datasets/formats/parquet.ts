import { setImmediate } from 'node:timers/promises';
import { asyncBufferFromFile, type FileMetaData, parquetMetadataAsync } from 'hyparquet';
import { isFlatColumn } from 'hyparquet/src/schema.js';
import { InputError } from '../../engine/errors';
import { ROW_BYTES, TOO_LONG } from '../bytes';
import { decode } from '../text';
import { copyOfParquet } from './parquet-copy';
import { type Leaf, leavesOf, readRows, type Slot, unreadable } from './parquet-pages';
import type { Cells, Entry, Table } from './table';

/** Pages are read synchronously. A pause after so many rows lets the children's answers and Ctrl+C through. */
const ROWS_BETWEEN_PAUSES = 256;

export async function openParquet(path: string): Promise<Table> {
  const metadata = await metadataOf(path);
  const leaves = leavesOf(metadata);
  const columnOf = ({ schemaPath }: Leaf): string => schemaPath[1]?.element.name ?? '';

  async function* entries(wanted: string[]): AsyncGenerator<Entry> {
    const read = leaves.filter((leaf) => wanted.includes(columnOf(leaf)));
    let line = 0;
    for (const row of readRows(path, metadata, read)) {
      const cells = (): Cells => Object.fromEntries(read.map((leaf, at) => [columnOf(leaf), cellOf(leaf, row[at]!)]));
      line++;
      yield { line, start: line - 1, end: line, fraction: line / Number(metadata.num_rows), cells };
      if (line % ROWS_BETWEEN_PAUSES === 0) await setImmediate();
    }
  }
  const columns = [...new Set(leaves.map(columnOf))];
  return { columns, entries, copy: (changes) => copyOfParquet(path, metadata, changes) };
}

async function metadataOf(path: string): Promise<FileMetaData> {
  try {
    return await parquetMetadataAsync(await asyncBufferFromFile(path), { geoparquet: false });
  } catch (error) {
    throw unreadable(path, error);
  }
}

/** What isn't plain text, a number or a boolean is given as a list, which nothing takes for code, a label or an id. */
function cellOf({ schemaPath, stored }: Leaf, slots: Slot[]): unknown {
  const { converted_type, scale } = schemaPath.at(-1)!.element;
  if (!isFlatColumn(schemaPath) || stored.type === 'FIXED_LEN_BYTE_ARRAY' || scale) return slots;
  const { value } = slots[0]!;
  if (value instanceof Uint8Array) {
    if (value.length > ROW_BYTES) throw new InputError(TOO_LONG);
    return decode(value, `The row's "${stored.name}"`);
  }
  // Hashes that serve as ids use the sign's bit.
  return converted_type === 'UINT_64' && typeof value === 'bigint' ? BigInt.asUintN(64, value) : value;
}
