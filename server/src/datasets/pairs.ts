// BigCloneBench keeps pairs of ids in one file, and the functions in a data.jsonl beside it.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { digestOf } from '../engine/digest';
import { InputError, isInputError } from '../engine/errors';
import { readLines } from './json-lines';
import { parseRow } from './rows';

export const FUNCTIONS_FILE = 'data.jsonl';

export function isPairList(file: string): boolean {
  return /\.(txt|tsv)(\.gz)?$/i.test(file);
}

export function functionsFileOf(pairs: string): string {
  const beside = path.join(path.dirname(pairs), FUNCTIONS_FILE);
  const found = [beside, `${beside}.gz`].find(existsSync);
  if (found) return found;
  throw new InputError(`${pairs} is taken for a list of pairs, which needs its functions in ${beside} (or .gz).`);
}

/** By `idx`. A row that can't be read is left out, and so is reported by each pair that names it. */
export async function readFunctions(file: string): Promise<Map<string, string>> {
  const functions = new Map<string, string>();
  for await (const { bytes } of readLines(file)) {
    try {
      const { id, text } = parseRow({ layout: 'functions', bytes });
      if (id !== undefined) functions.set(String(id), text);
    } catch (error) {
      if (!isInputError(error)) throw error;
    }
  }
  return functions;
}

/** An id for a new function. It is a number, like the others, and any two runs agree on it. */
export function idOfFunction(text: string): string {
  return String(parseInt(digestOf(text).slice(0, 12), 16) + 10 ** 14);
}

/**
 * The lines of a data.jsonl that holds `source`'s functions and the `added` ones. Where `target` exists it is extended,
 * because other lists of pairs beside it may need what it has.
 */
export async function* functionsWith(
  source: string,
  target: string,
  added: Map<string, string>,
): AsyncGenerator<Uint8Array> {
  const base = existsSync(target) ? target : source;
  const known = await readFunctions(base);
  const missing = [...(base === source ? [] : await readFunctions(source)), ...added].filter(([id, text]) => {
    if (!known.has(id) || known.get(id) === text) return !known.has(id);
    throw new InputError(`${target} has another function under the idx "${id}". Choose another folder.`);
  });
  let last: Uint8Array | undefined;
  for await (const { bytes } of readLines(base, Infinity)) yield (last = bytes!);
  if (last && last.at(-1) !== 10) yield Buffer.from('\n');
  for (const [idx, func] of missing) yield Buffer.from(`${JSON.stringify({ func, idx })}\n`);
}
