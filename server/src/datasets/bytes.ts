// A file's bytes as a stream, gzipped or not. Nothing here holds more than a block and one row.
import { createReadStream } from 'node:fs';
import { pipeline, Readable } from 'node:stream';
import { createGunzip, createGzip } from 'node:zlib';
import { InputError } from '../engine/errors';
import { LIMITS } from '../engine/limits';
import { causeOf, statOf } from './text';

/** Room for a function at the limit, with its escapes and the row's other fields. */
export const ROW_BYTES = 8 * LIMITS.functionCharacters;

export const TOO_LONG = `The row is longer than the limit of ${ROW_BYTES} bytes.`;

/** What Node.js reads from a file at once. Gunzip's own 16 KB would take four times the round trips. */
const BLOCK_BYTES = 64 * 1024;

export interface Block {
  bytes: Buffer;
  /** Of its first byte, once unzipped. */
  offset: number;
  /** How much of the file has been read. */
  fraction: number;
}

/** Puts what `replace` makes of the bytes from `start` up to `end` in their place. */
export interface Splice {
  start: number;
  end: number;
  replace: (old: Buffer) => Uint8Array;
}

export function isGzipped(path: string): boolean {
  return /\.gz$/i.test(path);
}

export async function* readBlocks(path: string): AsyncGenerator<Block> {
  const { size } = statOf(path);
  const file = createReadStream(path);
  // The pipeline's errors reach the loop below through its last stream.
  const stream: Readable = isGzipped(path)
    ? pipeline(file, createGunzip({ chunkSize: BLOCK_BYTES }), () => undefined)
    : file;
  let offset = 0;
  try {
    for await (const bytes of stream as AsyncIterable<Buffer>) {
      yield { bytes, offset, fraction: Math.min(1, file.bytesRead / size) };
      offset += bytes.length;
    }
  } catch (error) {
    throw new InputError(`${path} can't be read (${causeOf(error)}).`);
  }
}

/** The file's first block, which is enough to tell its format by. */
export async function headOf(path: string): Promise<string> {
  for await (const { bytes } of readBlocks(path)) return bytes.toString();
  return '';
}

/** Gathers a row that may span blocks, and lets go of one that is too long. */
export class RowBytes {
  length = 0;
  private parts: Buffer[] = [];

  constructor(private readonly longest = ROW_BYTES) {}

  add(part: Buffer): void {
    this.length += part.length;
    if (this.length <= this.longest) this.parts.push(part);
  }

  /** Undefined for a row that is too long. The next row starts empty. */
  take(): Buffer | undefined {
    const bytes = this.length > this.longest ? undefined : Buffer.concat(this.parts);
    this.parts = [];
    this.length = 0;
    return bytes;
  }
}

/** The file with some stretches replaced, which must come in order. The rest is copied, whatever it holds. */
export async function* spliced(path: string, splices: AsyncIterable<Splice>): AsyncGenerator<Uint8Array> {
  const blocks = readBlocks(path);
  let rest: Buffer = Buffer.alloc(0);
  let offset = 0;

  async function* bytesUpTo(end: number): AsyncGenerator<Buffer> {
    while (offset < end) {
      if (rest.length === 0) {
        const next = await blocks.next();
        if (next.done) throw new InputError(`${path} changed while it was being read.`);
        rest = next.value.bytes;
      }
      const part = rest.subarray(0, end - offset);
      rest = rest.subarray(part.length);
      offset += part.length;
      yield part;
    }
  }

  try {
    for await (const { start, end, replace } of splices) {
      yield* bytesUpTo(start);
      const old: Buffer[] = [];
      for await (const part of bytesUpTo(end)) old.push(part);
      yield replace(Buffer.concat(old));
    }
    yield rest;
    for await (const { bytes } of blocks) yield bytes;
  } finally {
    await blocks.return(undefined);
  }
}

/** The bytes to store under `path`: compressed if its name says so. */
export function storedAs(path: string, pieces: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  const blocks = joined(pieces);
  return isGzipped(path) ? pipeline(Readable.from(blocks), createGzip({ level: 3 }), () => undefined) : blocks;
}

/** Each write is a round trip to another thread, so small pieces go together. */
async function* joined(pieces: AsyncIterable<Uint8Array>): AsyncGenerator<Buffer> {
  let block: Uint8Array[] = [];
  let length = 0;
  for await (const piece of pieces) {
    block.push(piece);
    length += piece.length;
    if (length < BLOCK_BYTES) continue;
    yield Buffer.concat(block);
    block = [];
    length = 0;
  }
  yield Buffer.concat(block);
}
