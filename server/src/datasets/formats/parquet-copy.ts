// Writes a Parquet file again with the same schema and metadata. Values that don't change are never converted.
import type { FileMetaData } from 'hyparquet';
import { ByteWriter, ParquetWriter } from 'hyparquet-writer';
import { writeColumn } from 'hyparquet-writer/src/column.js';
import { getMaxDefinitionLevel, getMaxRepetitionLevel } from 'hyparquet/src/schema.js';
import { InputError } from '../../engine/errors';
import { decode } from '../text';
import { type Leaf, leavesOf, readRows, type Slot } from './parquet-pages';
import type { Change, Revision } from './table';

// The writer declares these with its own, older copy of hyparquet's types.
type SchemaElement = ParquetWriter['schema'][number];
type ColumnChunk = ReturnType<typeof writeColumn>['chunk'];

/** A row group is held whole until it is written, in several forms at once. */
const GROUP_BYTES = 8 * 1024 * 1024;
/** About what a slot takes in memory, besides its text. */
const SLOT_BYTES = 100;
/** The size that Arrow writes. */
const PAGE_BYTES = 1024 * 1024;

export async function* copyOfParquet(
  path: string,
  metadata: FileMetaData,
  changes: AsyncIterable<Change>,
): AsyncGenerator<Uint8Array> {
  const leaves = leavesOf(metadata);
  const bytes = new ByteWriter();
  const file = new ParquetWriter({
    writer: bytes,
    schema: schemaOf(metadata),
    kvMetadata: metadata.key_value_metadata,
  });
  const drain = (): Uint8Array => {
    const written = bytes.getBytes().slice();
    bytes.index = 0;
    return written;
  };

  let group: Slot[][][] = [];
  let size = 0;
  for await (const row of changed(readRows(path, metadata, leaves), changes, leaves)) {
    group.push(row);
    for (const { value } of row.flat()) size += SLOT_BYTES + (value instanceof Uint8Array ? value.length : 0);
    if (size < GROUP_BYTES) continue;
    writeGroup(file, leaves, group);
    yield drain();
    group = [];
    size = 0;
  }
  if (group.length > 0) writeGroup(file, leaves, group);
  await file.finish();
  yield drain();
}

/**
 * The writer gives an integer's width the wrong Thrift type, and Arrow then refuses the whole file. Parquet's older way
 * of naming the same types has no such field.
 */
function schemaOf({ schema }: FileMetaData): SchemaElement[] {
  return (schema as SchemaElement[]).map((element) => {
    if (element.logical_type?.type !== 'INTEGER') return element;
    const { isSigned, bitWidth } = element.logical_type;
    const older = `${isSigned ? 'INT' : 'UINT'}_${bitWidth}` as SchemaElement['converted_type'];
    return { ...element, logical_type: undefined, converted_type: older };
  });
}

async function* changed(
  rows: Generator<Slot[][]>,
  changes: AsyncIterable<Change>,
  leaves: Leaf[],
): AsyncGenerator<Slot[][]> {
  let next = 0;
  try {
    for await (const { start, revision } of changes) {
      for (; next <= start; next++) {
        const row = rows.next().value as Slot[][] | undefined;
        if (!row) throw new InputError('The data set changed while it was being read.');
        if (next < start) yield row;
        else if (revision) yield row.map((slots, at) => revisedSlots(slots, leaves[at]!, revision));
      }
    }
    yield* rows;
  } finally {
    rows.return(undefined);
  }
}

function revisedSlots(slots: Slot[], { schemaPath }: Leaf, revision: Revision): Slot[] {
  const column = schemaPath[1]!.element.name;
  if (!Object.hasOwn(revision, column)) return slots;
  return slots.map((slot) => ({ ...slot, value: revisedValue(slot.value, revision[column]!) }));
}

function revisedValue(old: unknown, revise: Revision[string]): unknown {
  if (old instanceof Uint8Array) return Buffer.from(revise(decode(old, 'The row')));
  const text = revise(String(old));
  if (typeof old === 'boolean') return text === 'true';
  return typeof old === 'bigint' ? BigInt(text) : Number(text);
}

function writeGroup(file: ParquetWriter, leaves: Leaf[], rows: Slot[][][]): void {
  const columns = leaves.map((leaf) =>
    writeLeaf(
      file,
      leaf,
      rows.flatMap((row) => row[leaf.position]!),
    ),
  );
  const size = columns.reduce((sum, { meta_data }) => sum + meta_data!.total_uncompressed_size, 0n);
  file.row_groups.push({ columns, total_byte_size: size, num_rows: BigInt(rows.length) });
  file.num_rows += BigInt(rows.length);
}

function writeLeaf({ writer, codec, compressors }: ParquetWriter, leaf: Leaf, slots: Slot[]): ColumnChunk {
  const { schemaPath, stored } = leaf;
  const maxDefinitionLevel = getMaxDefinitionLevel(schemaPath);
  const { chunk } = writeColumn({
    writer,
    column: {
      ...{
        columnName: stored.name,
        element: stored as SchemaElement,
        schemaPath: schemaPath.map(({ element }) => element as SchemaElement),
      },
      ...{ codec, compressors, pageSize: PAGE_BYTES, encoding: 'PLAIN' },
      // Statistics would be wrong, since stored values may sort otherwise than what they stand for.
      ...{ stats: false, columnIndex: false, offsetIndex: false },
    },
    pageData: {
      values: slots.map(({ value }) => value),
      definitionLevels: maxDefinitionLevel > 0 ? slots.map(({ definition }) => definition) : [],
      repetitionLevels: getMaxRepetitionLevel(schemaPath) > 0 ? slots.map(({ repetition }) => repetition) : [],
      maxDefinitionLevel,
    },
  });
  chunk.meta_data!.type = schemaPath.at(-1)!.element.type!;
  return chunk;
}
