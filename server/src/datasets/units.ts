import type { LanguageId } from '../engine/languages/language';
import type { Layout, Row } from './rows';

/** A piece of an input, as plain data that a child process can open. */
export type Unit = FileUnit | RowUnit;

interface Piece {
  /** The file, as the user would name it from the working folder. */
  path: string;
  language: LanguageId;
  /** A file's bytes, or the characters of a row's code, which are the same in every format. */
  size: number;
  /** How much of the input is done once this unit is, from 0 to 1. */
  fraction: number;
  /** Why it can't be read, where that is known already. Opening it gives a skip with this reason. */
  problem?: string;
}

export interface FileUnit extends Piece {
  kind: 'file';
  /** The path within the input, with `/` on every system. It doesn't depend on where the input sits. */
  name: string;
}

/** Where a row lies in its data set. */
export interface RowPlace {
  /** Its first line; in Parquet, its number from 1. */
  line: number;
  /** In bytes, once unzipped; in Parquet, in rows. */
  start: number;
  end: number;
}

export interface RowUnit extends Piece, RowPlace {
  kind: 'row';
  layout: Layout;
  /** Counts from 0, leaving out blank rows. */
  index: number;
  /** Undefined where there is a problem. */
  row?: Row;
}

/** A folder, file, row or function that a batch left out. */
export interface Skip {
  /** A folder's path ends in a separator. */
  file: string;
  line?: number;
  reason: string;
  /** In a shard, the chunk of the input that it is from. */
  chunk?: number;
}

/** What a task gives for one chunk of units. */
export interface Batch<T> {
  results: T[];
  skips: Skip[];
}

const CHUNK_BYTES = 128 * 1024;

/** Groups units by their own sizes alone, so that batches, and so float rounding, are the same on any machine. */
export async function* chunksOf(units: AsyncIterable<Unit> | Iterable<Unit>, most = 128): AsyncGenerator<Unit[]> {
  let chunk: Unit[] = [];
  let bytes = 0;
  for await (const unit of units) {
    chunk.push(unit);
    bytes += unit.size;
    if (chunk.length < most && bytes < CHUNK_BYTES) continue;
    yield chunk;
    [chunk, bytes] = [[], 0];
  }
  if (chunk.length > 0) yield chunk;
}

/** What is needed to find a row again, without its text. */
export type RowKey = RowPlace & Pick<RowUnit, 'index'>;

export function keyOf({ index, line, start, end }: RowUnit): RowKey {
  return { index, line, start, end };
}
