import { readBlocks, ROW_BYTES, RowBytes } from './bytes';
import type { RowPlace } from './units';

export const LINE_FEED = 10;

export interface Line extends RowPlace {
  /** With its line end, so that the lines joined are the file. Undefined for a line that is too long. */
  bytes: Buffer | undefined;
  /** How much of the file has been read. */
  fraction: number;
}

/** Splits bytes, not text, so that a row that isn't UTF-8 spoils no other, and rows can be copied exactly. */
export async function* readLines(path: string, longest = ROW_BYTES): AsyncGenerator<Line> {
  const row = new RowBytes(longest);
  let line = 0;
  let end = 0;
  const finish = (fraction: number): Line => {
    const start = end;
    end += row.length;
    return { line: ++line, start, end, bytes: row.take(), fraction };
  };

  for await (const { bytes, fraction } of readBlocks(path)) {
    for (let from = 0; from < bytes.length;) {
      const to = bytes.indexOf(LINE_FEED, from) + 1 || bytes.length;
      row.add(bytes.subarray(from, to));
      if (bytes[to - 1] === LINE_FEED) yield finish(fraction);
      from = to;
    }
  }
  if (row.length > 0) yield finish(1);
}

export function isBlank({ bytes }: Line): boolean {
  return bytes !== undefined && !bytes.includes('{') && bytes.toString().trim() === '';
}
