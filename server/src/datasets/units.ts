import type { LanguageId } from '../engine/languages/language';
import type { Layout } from './rows';

/** A piece of an input, as plain data that a child process can open. */
export type Unit = FileUnit | RowUnit;

interface Piece {
  /** The file, as the user would name it from the working folder. */
  path: string;
  language: LanguageId;
  /** In bytes. */
  size: number;
  /** How much of the input is done once this unit is, from 0 to 1. */
  fraction: number;
}

export interface FileUnit extends Piece {
  kind: 'file';
  /** The path within the input, with `/` on every system. It doesn't depend on where the input sits. */
  name: string;
}

export interface RowUnit extends Piece {
  kind: 'row';
  layout: Layout;
  line: number;
  /** Counts from 0, leaving out blank lines. */
  index: number;
  /** The line as it is in the file; undefined for one past the size limit. */
  bytes: Uint8Array | undefined;
  /** For a pair, the functions that its ids stand for, where they are known. */
  functions?: (string | undefined)[];
}

/** A file, row or function that a batch left out. */
export interface Skip {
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
