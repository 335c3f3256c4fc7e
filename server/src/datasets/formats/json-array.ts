// Finds the rows of a JSON array by their bytes. A streaming parser would stop for good at one NaN or one bad row, and
// couldn't say where a row lies, which an exact copy needs.
import { InputError } from '../../engine/errors';
import { readBlocks, RowBytes, type Splice, spliced } from '../bytes';
import { type Line, LINE_FEED } from '../json-lines';
import { revisedJson } from './json-row';
import type { Change } from './table';

const [QUOTE, BACKSLASH, COMMA, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\,[]{}');

/** JSON's white space is this byte and some below it. */
const SPACE = 32;

/** Each row is all that lies between two of the array's own brackets or commas. Its line is that of its first token. */
export async function* readElements(path: string): AsyncGenerator<Line> {
  const row = new RowBytes();
  let [depth, line, start] = [0, 1, 0];
  let [inString, escaped, closed] = [false, false, false];
  let rowLine: number | undefined;

  for await (const { bytes, offset, fraction } of readBlocks(path)) {
    let from = 0;
    for (let at = 0; at < bytes.length; at++) {
      const byte = bytes[at]!;
      if (byte === LINE_FEED) line++;
      if (inString) {
        inString = escaped || byte !== QUOTE;
        escaped = !escaped && byte === BACKSLASH;
      } else if (byte <= SPACE) {
        continue;
      } else if (closed) {
        throw new InputError(`${path}:${line}: There is more text after the end of the JSON array.`);
      } else if (depth === 0) {
        // Only a byte order mark comes before the bracket.
        if (byte === OPEN_ARRAY) depth = 1;
        from = at + 1;
        start = offset + from;
      } else if (depth === 1 && (byte === COMMA || byte === CLOSE_ARRAY)) {
        row.add(bytes.subarray(from, at));
        const element = row.take();
        if (rowLine !== undefined) yield { line: rowLine, start, end: offset + at, bytes: element, fraction };
        rowLine = undefined;
        closed = byte === CLOSE_ARRAY;
        from = at + 1;
        start = offset + from;
      } else {
        rowLine ??= line;
        inString = byte === QUOTE;
        if (byte === OPEN_ARRAY || byte === OPEN_OBJECT) depth++;
        if (byte === CLOSE_ARRAY || byte === CLOSE_OBJECT) depth--;
        if (depth === 0) throw new InputError(`${path}:${line}: This "}" closes nothing.`);
      }
    }
    row.add(bytes.subarray(from));
  }
  if (!closed)
    throw new InputError(`${path}:${rowLine ?? line}: The JSON array is never closed. Is the file cut short?`);
}

export function withElementsChanged(path: string, changes: AsyncIterable<Change>): AsyncGenerator<Uint8Array> {
  async function* splices(): AsyncGenerator<Splice> {
    // A row goes with the comma before it. Until one has been kept there is no such comma, and the one after it goes.
    let removedFromStart = 0;
    for await (const { index, start, end, revision } of changes) {
      if (revision) {
        yield { start, end, replace: (old) => revisedJson(old, revision) };
      } else if (index === removedFromStart) {
        removedFromStart++;
        yield { start, end: end + 1, replace: (old) => Buffer.from(old.at(-1) === CLOSE_ARRAY ? ']' : '') };
      } else {
        yield { start: start - 1, end, replace: () => new Uint8Array() };
      }
    }
  }
  return spliced(path, splices());
}
