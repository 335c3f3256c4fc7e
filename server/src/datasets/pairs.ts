// The data.jsonl that holds the functions of the lists of pairs beside it.
import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { digestOf } from '../engine/digest';
import { InputError, unlessRefused } from '../engine/errors';
import { readBlocks } from './bytes';
import { cellsOfJson } from './formats/json-row';
import { LINE_FEED, readLines } from './json-lines';
import type { Derived } from './output';
import { isOwnFile } from './own-files';
import { idOf } from './rows';

export const FUNCTIONS_FILE = 'data.jsonl';

/** By `idx`, the distinct functions that have it. With more than one, there is no telling which a pair means. */
export type Functions = Map<string, Set<string>>;

export function findFunctionsFile(pairs: string): string | undefined {
  const beside = path.join(path.dirname(pairs), FUNCTIONS_FILE);
  return [beside, `${beside}.gz`].find(existsSync);
}

export function functionsFileOf(pairs: string): string {
  const found = findFunctionsFile(pairs);
  if (found) return found;
  const beside = path.join(path.dirname(pairs), FUNCTIONS_FILE);
  throw new InputError(`${pairs} is taken for a list of pairs, which needs its functions in ${beside} (or .gz).`);
}

/** Where the functions go for a list of pairs that is written to `out`. A poisoning's manifest there vouches for them too. */
export function functionsBeside(out: string): Derived {
  const folder = path.dirname(out);
  const present = findFunctionsFile(out);
  if (present?.endsWith('.gz'))
    throw new InputError(
      `${present} is an input of the pairs beside it, which a new ${FUNCTIONS_FILE} would hide. Choose another folder.`,
    );
  const isManifest = (name: string): boolean =>
    name.endsWith('.manifest.json') && isOwnFile(path.join(folder, name), 'pairs');
  return {
    file: path.join(folder, FUNCTIONS_FILE),
    ledger: folder,
    isOurs: () => readdirSync(folder).some(isManifest),
  };
}

/** A row that can't be read is left out, and so is reported by each pair that names it. */
export async function readFunctions(file: string): Promise<Functions> {
  const functions: Functions = new Map();
  for await (const { bytes } of readLines(file)) {
    const { idx, func } = unlessRefused(() => cellsOfJson(bytes, ['idx'])) ?? {};
    const id = idOf(idx)?.toString();
    if (id !== undefined && typeof func === 'string')
      functions.set(id, (functions.get(id) ?? new Set<string>()).add(func));
  }
  return functions;
}

/** An id for a new function. It is a number, like the others, and any two runs agree on it. */
export function idOfFunction(text: string): string {
  return String(parseInt(digestOf(text).slice(0, 12), 16) + 10 ** 14);
}

/**
 * The bytes of a data.jsonl that holds `source`'s functions and the `added` ones. Where `target` exists it is extended,
 * because other lists of pairs beside it may need what it has.
 */
export async function* functionsWith(
  source: string,
  target: string,
  added: Map<string, string>,
): AsyncGenerator<Uint8Array> {
  const base = existsSync(target) ? target : source;
  const known = await readFunctions(base);
  const needed = [...(base === source ? [] : await readFunctions(source))];
  for (const [id, text] of added) needed.push([id, new Set([text])]);
  for (const [id, texts] of needed) {
    const held = known.get(id) ?? texts;
    if (held.size !== texts.size || [...texts].some((text) => !held.has(text))) {
      throw new InputError(`${target} has another function under the idx "${id}". Choose another folder.`);
    }
  }
  let last: number | undefined = LINE_FEED;
  for await (const { bytes } of readBlocks(base)) {
    last = bytes.at(-1);
    yield bytes;
  }
  if (last !== LINE_FEED) yield Buffer.from('\n');
  for (const [idx, texts] of needed.filter(([id]) => !known.has(id))) {
    for (const func of texts) yield Buffer.from(`${JSON.stringify({ func, idx })}\n`);
  }
}
