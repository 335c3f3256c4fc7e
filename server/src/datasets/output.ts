import { type BigIntStats, mkdirSync, realpathSync, rmSync, statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { onExit } from 'signal-exit';
import { InputError } from '../engine/errors';
import { filesOf, type Input } from './input';
import { moveIntoPlace } from './move';
import { causeOf } from './text';

type Piece = string | Uint8Array;

/** Writes a command's files: each whole or not at all, and never over one of its inputs. */
export class Outputs {
  private readonly inputs = new Set<string>();

  constructor(inputs: readonly (Input | string)[]) {
    for (const input of inputs) {
      const files = typeof input === 'string' ? [input] : [input, ...filesOf(input)].map(({ path }) => path);
      for (const file of files) {
        const stats = find(file);
        if (stats) this.inputs.add(identity(file, stats));
      }
    }
  }

  /** Refuses a file that may not be written. Call it before long work, so that the refusal comes first. */
  check(file: string): void {
    const stats = find(file);
    if (!stats) return;
    if (!stats.isFile()) throw new InputError(`${file} is not a regular file. Choose another output.`);
    if (this.inputs.has(identity(file, stats))) throw new InputError(`${file} is an input. Choose another output.`);
  }

  /** Makes the folders above the file too. */
  async write(file: string, contents: Piece | Iterable<Piece> | AsyncIterable<Piece>): Promise<void> {
    this.check(file);
    const target = find(file) ? realpathSync(file) : file;
    const partial = path.join(path.dirname(target), `.misnomer-${process.pid}-${partials++}.partial`);
    const discard = (): void => void (find(partial) && rmSync(partial));
    const forget = onExit(discard);
    try {
      mkdirSync(path.dirname(target), { recursive: true });
      await writeFile(partial, contents);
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

let partials = 0;

/** The same through any symbolic or hard link, and any spelling of the path. */
function identity(file: string, { dev, ino }: BigIntStats): string {
  // Some network and cloud drives on Windows give every file the number 0.
  return ino === 0n ? realpathSync(file).toLowerCase() : `${dev}:${ino}`;
}

function find(file: string): BigIntStats | undefined {
  try {
    return statSync(file, { bigint: true, throwIfNoEntry: false });
  } catch {
    // A path that can't be followed leads to no input, and writing to it will say what is wrong.
    return undefined;
  }
}
