import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { InputError, messageOf } from '../engine/errors';

export const MANIFEST = 'misnomer.json';
/** How often each token of a pretrained model occurs in a corpus that the user named. */
export const FREQUENCIES = 'frequencies.json';
/** Compares the vectors of two functions. */
export const HEAD_GRAPH = 'head.onnx';
/** Of a model that `training/` made. */
export const DECODER_GRAPH = 'decoder.onnx';

/** False for a pipe or a device too, which might be read without end. */
export function isFile(file: string): boolean {
  try {
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/** What one of a model's folders holds, named from the top one. Nothing, if there is no such folder. */
export function namesIn(folder: string, place: string): string[] {
  try {
    return readdirSync(path.join(folder, place)).map((name) => path.posix.join(place, name));
  } catch {
    return [];
  }
}

export function readModelFile(folder: string, name: string): Buffer<ArrayBuffer> {
  try {
    const file = path.join(folder, name);
    if (!statSync(file).isFile()) throw new Error('it is not a regular file');
    return readFileSync(file);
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
