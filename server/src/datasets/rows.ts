import * as z from 'zod';
import { InputError, messageOf } from '../engine/errors';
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
