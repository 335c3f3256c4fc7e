// One row of JSON Lines or of a JSON array.
import { InputError, messageOf } from '../../engine/errors';
import { applyEdits, type TextEdit } from '../../engine/syntax/edits';
import { TOO_LONG } from '../bytes';
import { decode } from '../text';
import type { Cells, Revision } from './table';

/** A string need not be closed, or each quote of a row that was cut short would start a search to its end. */
const JSON_TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"?|[^\s"{}[\]:,]+|\S/g;

/** Python's json module writes these, though JSON has no such values. */
const NOT_FINITE = /^(NaN|-?Infinity)$/;

const NOT_ASCII = /[\u0080-\uffff]/g;

export function cellsOfJson(bytes: Uint8Array | undefined, wanted: readonly string[]): Cells {
  if (!bytes) throw new InputError(TOO_LONG);
  // Trimming takes a byte order mark too.
  const text = decode(bytes, 'The row').trim();
  const row = parseJson(text);
  if (typeof row !== 'object' || row === null || Array.isArray(row)) {
    throw new InputError('The row must be a JSON object.');
  }
  const cells = row as Cells;
  // Parsing rounds a long id, so that is taken as it is written.
  const rounded = wanted.filter((key) => Number.isInteger(cells[key]) && !Number.isSafeInteger(cells[key]));
  if (rounded.length === 0) return cells;
  for (const { key, token } of valuesOf(text)) if (rounded.includes(key)) cells[key] = token;
  return cells;
}

function parseJson(text: string): unknown {
  const finite = /NaN|Infinity/.test(text)
    ? text.replace(JSON_TOKEN, (token) => (NOT_FINITE.test(token) ? 'null' : token))
    : text;
  try {
    return JSON.parse(finite);
  } catch (error) {
    throw new InputError(`The row is not whole, valid JSON (${messageOf(error)}).`);
  }
}

/** The first token of each of a valid row's own values. */
function* valuesOf(text: string): Generator<{ key: string; token: string; start: number }> {
  const tokens = [...text.matchAll(JSON_TOKEN)];
  let depth = 0;
  for (const [at, { 0: token, index: start }] of tokens.entries()) {
    if (depth === 1 && tokens[at - 1]![0] === ':')
      yield { key: JSON.parse(tokens[at - 2]![0]) as string, token, start };
    if (token === '{' || token === '[') depth++;
    if (token === '}' || token === ']') depth--;
  }
}

/**
 * A valid row with new texts or a new label. Everything else keeps its bytes, and the new values keep the old ones'
 * style: parsing and printing would round long ids, and mark the changed rows by their spacing.
 */
export function revisedJson(bytes: Uint8Array, revision: Revision): Buffer {
  const text = decode(bytes, 'The row');
  const edits: TextEdit[] = [];
  for (const { key, token, start } of valuesOf(text)) {
    if (!Object.hasOwn(revision, key)) continue;
    const revise = revision[key]!;
    const written = token.startsWith('"') ? stringLike(token, revise(JSON.parse(token) as string)) : revise(token);
    edits.push({ start, end: start + token.length, text: written });
  }
  return Buffer.from(applyEdits(text, edits));
}

function stringLike(old: string, value: string): string {
  const json = JSON.stringify(value);
  if (old.search(NOT_ASCII) >= 0) return json;
  return json.replace(NOT_ASCII, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
