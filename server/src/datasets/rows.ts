import * as z from 'zod';
import { InputError, messageOf } from '../engine/errors';
import { applyEdits, type TextEdit } from '../engine/syntax/edits';
import { ROW_BYTES } from './json-lines';
import { decode } from './text';

/** Exports of Devign write a label as a number, a boolean or a string. */
const label = z.union([z.int().nonnegative(), z.boolean(), z.string().regex(/^\d{1,9}$/)], {
  error: 'must be a label, such as 0 or 1',
});

const functionRow = z.object(
  {
    func: z.string({ error: "must be a function's source text" }),
    target: label.transform(Number).nullish(),
    idx: z.union([z.number(), z.string()], { error: 'must be a number or a string' }).nullish(),
  },
  { error: 'must be a JSON object' },
);

/** A row in Devign's layout: one function, and perhaps its label and id. Other fields are left alone. */
export type FunctionRow = z.infer<typeof functionRow>;

export function parseRow(bytes: Uint8Array | undefined): FunctionRow {
  if (!bytes) throw new InputError(`The row is longer than the limit of ${ROW_BYTES} bytes.`);
  const parsed = functionRow.safeParse(parseJson(decode(bytes, 'The row')));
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
 * A valid row with a new function and label. Everything else keeps its bytes, and the two keep their style: parsing
 * and printing would round long ids, and mark the changed rows by their spacing.
 */
export function revisedRow(bytes: Uint8Array, func: string, target: number): Buffer {
  const text = decode(bytes, 'The row');
  const tokens = [...text.matchAll(JSON_TOKEN)];
  const edits: TextEdit[] = [];
  let depth = 0;
  tokens.forEach(({ 0: token, index: start }, at) => {
    if (depth === 1 && tokens[at - 1]?.[0] === ':') {
      const key: unknown = JSON.parse(tokens[at - 2]![0]);
      const end = start + token.length;
      if (key === 'func') edits.push({ start, end, text: stringLike(token, func) });
      if (key === 'target') edits.push({ start, end, text: labelLike(token, target) });
    }
    if (token === '{' || token === '[') depth++;
    if (token === '}' || token === ']') depth--;
  });
  return Buffer.from(applyEdits(text, edits));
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
