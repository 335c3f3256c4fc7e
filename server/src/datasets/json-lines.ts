import { createReadStream } from 'node:fs';
import { pipeline, Readable } from 'node:stream';
import { createGunzip, createGzip } from 'node:zlib';
import { InputError } from '../engine/errors';
import { LIMITS } from '../engine/limits';
import { causeOf, statOf } from './text';

/** Room for a function at the limit, with its escapes and the row's other fields. */
export const ROW_BYTES = 8 * LIMITS.functionCharacters;

const LINE_FEED = 10;

export interface Line {
  line: number;
  /** With its line end, so that the lines joined are the file. Undefined for a line that is too long. */
  bytes: Buffer | undefined;
  /** How much of the file has been read. */
  fraction: number;
}

interface Replacement {
  line: number;
  bytes: Uint8Array;
}

export function isJsonLines(path: string): boolean {
  return /\.(jsonl?|ndjson)(\.gz)?$/i.test(path);
}

export function isGzipped(path: string): boolean {
  return /\.gz$/i.test(path);
}

/** Splits bytes, not text, so that a row that isn't UTF-8 spoils no other, and rows can be copied exactly. */
export async function* readLines(path: string, longest = ROW_BYTES): AsyncGenerator<Line> {
  const { size } = statOf(path);
  const file = createReadStream(path);
  // The pipeline's errors reach the loop below through its last stream.
  const blocks: Readable = isGzipped(path)
    ? pipeline(file, createGunzip({ chunkSize: 1 << 16 }), () => undefined)
    : file;
  let parts: Buffer[] = [];
  let length = 0;
  let line = 0;
  const finish = (): Line => {
    const bytes = length > longest ? undefined : Buffer.concat(parts);
    [parts, length] = [[], 0];
    return { line: ++line, bytes, fraction: Math.min(1, file.bytesRead / size) };
  };

  try {
    for await (const block of blocks as AsyncIterable<Buffer>) {
      for (let start = 0; start < block.length;) {
        const end = block.indexOf(LINE_FEED, start) + 1 || block.length;
        length += end - start;
        if (length <= longest) parts.push(block.subarray(start, end));
        if (block[end - 1] === LINE_FEED) yield finish();
        start = end;
      }
    }
  } catch (error) {
    throw new InputError(`${path} can't be read after line ${line} (${causeOf(error)}).`);
  }
  if (length > 0) yield finish();
}

/** The file with some lines replaced, which must come in order. The rest are copied, even those that aren't rows. */
export async function* withLinesReplaced(
  path: string,
  replacements: AsyncIterable<Replacement> | Iterable<Replacement>,
): AsyncGenerator<Uint8Array> {
  const lines = readLines(path, Infinity);
  let read = 0;
  for await (const { line, bytes } of replacements) {
    for (; read < line; read++) {
      const old = await lines.next();
      if (old.done) throw new InputError(`${path} changed while it was being read.`);
      yield old.value.line === line ? bytes : old.value.bytes!;
    }
  }
  for await (const { bytes } of lines) yield bytes!;
}

export function isBlank({ bytes }: Line): boolean {
  return bytes !== undefined && !bytes.includes('{') && bytes.toString().trim() === '';
}

/** The bytes to store under `path`: compressed if its name says so. */
export function storedAs(path: string, lines: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  const blocks = joined(lines);
  return isGzipped(path) ? pipeline(Readable.from(blocks), createGzip({ level: 3 }), () => undefined) : blocks;
}

/** Each write is a round trip to another thread, so rows go in blocks. */
async function* joined(lines: AsyncIterable<Uint8Array>): AsyncGenerator<Buffer> {
  let block: Uint8Array[] = [];
  for await (const line of lines) {
    if (block.push(line) < 256) continue;
    yield Buffer.concat(block);
    block = [];
  }
  yield Buffer.concat(block);
}
