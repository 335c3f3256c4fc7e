// BigCloneBench keeps pairs of ids in one file, and the functions in a data.jsonl beside it.
import { InputError } from '../../engine/errors';
import { headOf, TOO_LONG } from '../bytes';
import { isBlank, readLines } from '../json-lines';
import { FUNCTIONS_FILE, type Functions, functionsFileOf, readFunctions } from '../pairs';
import { decode } from '../text';
import { type Cells, type Entry, type Revision, type Table, withRowsChanged } from './table';

/** A list has no header, so these names are ours. The first two are read as functions, and revised as ids. */
export const PAIR_COLUMNS = ['first', 'second', 'label'] as const;

export async function openPairs(path: string): Promise<Table> {
  const file = functionsFileOf(path);
  let functions: Functions | undefined;
  async function* entries(): AsyncGenerator<Entry> {
    const known = (functions ??= await readFunctions(file));
    for await (const row of readLines(path)) {
      const { bytes, ...place } = row;
      if (!isBlank(row)) yield { ...place, cells: () => cellsOfPair(bytes, known) };
    }
  }
  const labelled = (await headOf(path)).split('\n').some((line) => wordsOf(line).length >= PAIR_COLUMNS.length);
  const columns = PAIR_COLUMNS.filter((column) => labelled || column !== 'label');
  return { columns, entries, copy: (changes) => withRowsChanged(path, changes, revisedPair) };
}

function wordsOf(line: string): string[] {
  return line.trim().split(/\s+/);
}

function cellsOfPair(bytes: Uint8Array | undefined, functions: Functions): Cells {
  if (!bytes) throw new InputError(TOO_LONG);
  const [first, second, label] = wordsOf(decode(bytes, 'The row'));
  if (second === undefined) throw new InputError("The row must be two functions' ids and a label, separated by tabs.");
  const functionOf = (id: string): string => {
    const [text, ...others] = functions.get(id) ?? [];
    if (text === undefined) throw new InputError(`${FUNCTIONS_FILE} has no function with the idx "${id}".`);
    if (others.length > 0) throw new InputError(`${FUNCTIONS_FILE} has different functions with the idx "${id}".`);
    return text;
  };
  return { first: functionOf(first!), second: functionOf(second), label };
}

/** The row's separators stay as they were. */
function revisedPair(bytes: Uint8Array, revision: Revision): Buffer {
  let at = 0;
  return Buffer.from(
    decode(bytes, 'The row').replace(/\S+/g, (old) => revision[PAIR_COLUMNS[at++] ?? '']?.(old) ?? old),
  );
}
