import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { InputError, messageOf } from '../engine/errors';

export const MANIFEST = 'misnomer.json';
/** How often each token of a pretrained model occurs in a corpus that the user named. */
export const FREQUENCIES = 'frequencies.json';

export function readModelFile(folder: string, name: string): Buffer<ArrayBuffer> {
  try {
    return readFileSync(path.join(folder, name));
  } catch (error) {
    throw new InputError(`The model in ${folder} needs a readable ${name} (${messageOf(error)}).`);
  }
}

export function readModelJson<T>(folder: string, name: string, schema: z.ZodType<T>): T {
  const text = new TextDecoder().decode(readModelFile(folder, name));
  try {
    return schema.parse(JSON.parse(text));
  } catch (error) {
    const issue = error instanceof z.ZodError ? error.issues[0] : undefined;
    const cause = issue ? `${issue.path.join('.') || 'top level'}: ${issue.message}` : messageOf(error);
    throw new InputError(`${path.join(folder, name)} is not valid (${cause}).`);
  }
}

/** For a file that a model need not have. */
export function readOptionalJson<T>(folder: string, name: string, schema: z.ZodType<T>): T | undefined {
  return existsSync(path.join(folder, name)) ? readModelJson(folder, name, schema) : undefined;
}
