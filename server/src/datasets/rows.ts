import * as z from 'zod';
import { InputError, messageOf } from '../engine/errors';
import { applyEdits, type TextEdit } from '../engine/syntax/edits';
import { ROW_BYTES } from './json-lines';
import { decode } from './text';
import type { RowUnit } from './units';

/** CodeXGLUE's three layouts: Devign's, BigCloneBench's and CONCODE's. */
export type Layout = 'functions' | 'pairs' | 'descriptions';

/** A row of any layout. */
export interface Row {
  id?: string | number;
  /** A function, the second of a pair, or a description. */
  text: string;
  /** The first function of a pair. */
  partner?: string;
  /** A label, or the code that a description stands for. */
  expected?: number | string;
}

/** Exports of Devign write a label as a number, a boolean or a string. */
const label = z.union([z.int().nonnegative(), z.boolean(), z.string().regex(/^\d{1,9}$/)], {
  error: 'must be a label, such as 0 or 1',
});
const idx = z.union([z.number(), z.string()], { error: 'must be a number or a string' }).nullish();
const object = { error: 'must be a JSON object' };

const functionRow = z.object(
  { func: z.string({ error: "must be a function's source text" }), target: label.transform(Number).nullish(), idx },
  object,
);
const descriptionRow = z.object(
  { nl: z.string({ error: 'must be a description' }), code: z.string({ error: 'must be code' }).nullish(), idx },
  object,
);

export function parseRow({ layout, bytes, functions }: Pick<RowUnit, 'layout' | 'bytes' | 'functions'>): Row {
  if (!bytes) throw new InputError(`The row is longer than the limit of ${ROW_BYTES} bytes.`);
  const line = decode(bytes, 'The row');
  if (layout === 'functions') {
    const { func, target, idx } = parseAs(functionRow, line);
    return { id: idx ?? undefined, text: func, expected: target ?? undefined };
  }
  if (layout === 'descriptions') {
    const { nl, code, idx } = parseAs(descriptionRow, line);
    // CodeXGLUE publishes its test file with the code blank.
    return { id: idx ?? undefined, text: nl, expected: code || undefined };
  }
  const cells = cellsOf(line);
  if (cells.length < 2 || !/^\d{1,9}$/.test(cells[2] ?? '0')) {
    throw new InputError("The row must be two functions' ids and a label, separated by tabs.");
  }
  const [partner, text] = functions!;
  if (partner === undefined || text === undefined) {
    throw new InputError(`data.jsonl has no function with the idx "${cells[partner === undefined ? 0 : 1]}".`);
  }
  return { partner, text, expected: cells[2] === undefined ? undefined : Number(cells[2]) };
}

export function cellsOf(pair: string): string[] {
  return pair.trim().split(/\s+/);
}

function parseAs<T>(schema: z.ZodType<T>, line: string): T {
  const parsed = schema.safeParse(parseJson(line));
  if (parsed.success) return parsed.data;
  const { path, message } = parsed.error.issues[0]!;
  throw new InputError(`The row${path.length > 0 ? `'s "${path.join('.')}"` : ''} ${message}.`);
}

function parseJson(text: string): unknown {
  try {
    // Trimming takes a byte order mark too.
    return JSON.parse(text.trim());
  } catch (error) {
    throw new InputError(`The row is not one line of JSON (${messageOf(error)}).`);
  }
}

const JSON_TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[^\s"{}[\]:,]+|\S/g;

/**
 * A valid JSON row with new texts or a new label. Everything else keeps its bytes, and the new values keep the old ones'
 * style: parsing and printing would round long ids, and mark the changed rows by their spacing.
 */
export function revisedRow(bytes: Uint8Array, values: Record<string, string | number>): Buffer {
  const text = decode(bytes, 'The row');
  const tokens = [...text.matchAll(JSON_TOKEN)];
  const edits: TextEdit[] = [];
  let depth = 0;
  tokens.forEach(({ 0: token, index: start }, at) => {
    const key = depth === 1 && tokens[at - 1]?.[0] === ':' && (JSON.parse(tokens[at - 2]![0]) as string);
    if (key && Object.hasOwn(values, key)) {
      const value = values[key]!;
      const written = typeof value === 'string' ? stringLike(token, value) : labelLike(token, value);
      edits.push({ start, end: start + token.length, text: written });
    }
    if (token === '{' || token === '[') depth++;
    if (token === '}' || token === ']') depth--;
  });
  return Buffer.from(applyEdits(text, edits));
}

/** A pair's row with some of its cells replaced, and its separators as they were. */
export function revisedPair(bytes: Uint8Array, cells: (string | number | undefined)[]): Buffer {
  let at = 0;
  return Buffer.from(decode(bytes, 'The row').replace(/\S+/g, (old) => String(cells[at++] ?? old)));
}

const NOT_ASCII = /[\u0080-\uffff]/g;

function stringLike(old: string, value: string): string {
  const json = JSON.stringify(value);
  if (old.search(NOT_ASCII) >= 0) return json;
  return json.replace(NOT_ASCII, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

function labelLike(old: string, label: number): string {
  if (old === 'true' || old === 'false') return String(label !== 0);
  return old.startsWith('"') ? `"${label}"` : String(label);
}
