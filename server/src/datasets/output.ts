import { createHash } from 'node:crypto';
import { chmodSync, mkdirSync, rmSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { onExit } from 'signal-exit';
import { InputError } from '../engine/errors';
import { foldersAbove, identityOf, placeOf, statsOf } from './file-identity';
import { Ledger } from './ledger';
import { moveIntoPlace } from './move';
import { causeOf } from './text';

type Piece = string | Uint8Array;

/** A file whose name the command chose. One that is there already is replaced only if Misnomer wrote it. */
export interface Derived {
  file: string;
  /** Tells one of our own formats by its contents. */
  isOurs?: (file: string) => boolean;
  /** For a file that looks like anyone's: the folder whose ledger lists it. */
  ledger?: string;
}

/** All that a command reads and writes. */
export interface Plan {
  /** Files, and the folders of models and earlier runs. */
  inputs: readonly string[];
  /** Files that the user named as outputs, and so gave leave to replace. */
  named?: readonly (string | undefined)[];
  derived?: readonly Derived[];
}

let partials = 0;

/** Writes a command's files, each whole or not at all. It is made before any work, and refuses a plan that would lose a file. */
export class Outputs {
  private readonly planned = new Map<string, Ledger | undefined>();

  constructor({ inputs, named = [], derived = [] }: Plan) {
    const files = [...named.filter((file) => file !== undefined), ...derived.map(({ file }) => file)];
    requireApart(files);
    const read = new Set(inputs.flatMap((input) => identityOf(input) ?? []));
    const own = new Set(derived.map(({ file }) => path.dirname(placeOf(file))));
    for (const file of files) {
      requireWritable(file, read, named.includes(file) && !own.has(path.dirname(placeOf(file))));
      this.planned.set(file, undefined);
    }
    const ledgers = new Map<string, Ledger>();
    for (const { file, isOurs, ledger: folder } of derived) {
      if (folder !== undefined && !ledgers.has(folder)) ledgers.set(folder, new Ledger(folder));
      const ledger = folder === undefined ? undefined : ledgers.get(folder);
      this.planned.set(file, ledger);
      if (statsOf(placeOf(file)) && !isOurs?.(placeOf(file)) && !ledger?.lists(file)) {
        throw new InputError(`${file} exists, and is not as Misnomer wrote it. Remove it, or choose another output.`);
      }
    }
  }

  /** Makes the folders above the file too. */
  async write(file: string, contents: Piece | Iterable<Piece> | AsyncIterable<Piece>): Promise<void> {
    if (!this.planned.has(file)) throw new Error(`${file} is not among the planned outputs.`);
    const ledger = this.planned.get(file);
    const target = placeOf(file);
    const partial = path.join(path.dirname(target), `.misnomer-${process.pid}-${partials++}.partial`);
    const discard = (): void => void (statsOf(partial) && rmSync(partial));
    const forget = onExit(discard);
    const hash = createHash('sha256');
    async function* hashed(): AsyncGenerator<Piece> {
      for await (const piece of typeof contents === 'string' || contents instanceof Uint8Array
        ? [contents]
        : contents) {
        hash.update(piece);
        yield piece;
      }
    }
    try {
      mkdirSync(path.dirname(target), { recursive: true });
      const replaced = statsOf(target);
      await writeFile(partial, ledger ? hashed() : contents, { mode: Number(replaced?.mode ?? 0o666) });
      // The umask has narrowed the mode.
      if (replaced) chmodSync(partial, Number(replaced.mode));
      // First, so that a kill leaves no file of ours unlisted.
      ledger?.add(file, hash.digest('hex'));
      await moveIntoPlace(partial, target);
    } catch (error) {
      discard();
      if (!(error instanceof Error && 'syscall' in error)) throw error;
      throw new InputError(`${file} can't be written (${causeOf(error)}).`);
    } finally {
      forget();
    }
  }
}

/** No two outputs are one file, and none is where another needs a folder. */
function requireApart(files: string[]): void {
  // The usual file systems of macOS and Windows ignore case.
  const keyOf = (place: string): string => (process.platform === 'linux' ? place : place.toLowerCase());
  const taken = new Map<string, string>();
  for (const file of files) {
    const key = keyOf(placeOf(file));
    if (taken.has(key)) throw new InputError(`${taken.get(key)} is where two outputs would go. Choose another name.`);
    taken.set(key, file);
  }
  for (const [place, file] of taken) {
    const other = foldersAbove(place).find((folder) => taken.has(folder));
    if (other)
      throw new InputError(`${taken.get(other)} can't be a file, since ${file} goes in it. Choose another name.`);
  }
}

/**
 * It judges the place that would be written to, however the path spells that. A file `isAnywhere` unless it is in
 * the run's own folder, which may lie below a model's.
 */
function requireWritable(file: string, inputs: Set<string>, isAnywhere: boolean): void {
  const place = placeOf(file);
  const stats = statsOf(place) ?? statsOf(file);
  const above = foldersAbove(place);
  const nearest = above.find(statsOf);
  if (nearest && !statsOf(nearest)!.isDirectory())
    throw new InputError(`${file} can't be written, since ${nearest} is no folder.`);
  if (stats && !stats.isFile()) throw new InputError(`${file} is not a regular file. Choose another output.`);
  const isInput = (it: string): boolean => inputs.has(identityOf(it)!);
  if (isInput(place) || (stats && isAnywhere && above.some(isInput)))
    throw new InputError(`${file} is an input. Choose another output.`);
  // Even a new file there would change the model's hash, or how it loads.
  if (isInput(path.dirname(place)) || isInput(placeOf(path.dirname(file)))) {
    throw new InputError(`${file} is in a folder that is an input. Choose another output.`);
  }
}
