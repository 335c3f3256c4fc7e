import { createHash } from 'node:crypto';
import { appendFileSync, closeSync, lstatSync, openSync, readFileSync, readSync } from 'node:fs';
import path from 'node:path';
import { InputError } from '../engine/errors';
import { reading } from './text';

const LEDGER = '.misnomer-written';
/** The first line, with the format's version. Each other is a SHA-256 and a path, as `sha256sum` prints them. */
const HEADER = '# Files that Misnomer wrote, and may replace while they are unchanged. formatVersion: 1\n';
const BLOCK_BYTES = 1 << 20;

/** Lists the files that we wrote in a folder, where nothing in them shows that. It only grows, so a kill loses nothing. */
export class Ledger {
  private readonly file: string;
  private readonly entries: Set<string>;

  constructor(private readonly folder: string) {
    this.file = path.join(folder, LEDGER);
    const stats = reading(this.file, () => lstatSync(this.file, { throwIfNoEntry: false }));
    const text = stats?.isFile() ? reading(this.file, () => readFileSync(this.file, 'utf8')) : '';
    if (stats && !text.startsWith(HEADER))
      throw new InputError(`${this.file} is not Misnomer's. Choose another output.`);
    this.entries = new Set(stats ? text.split('\n') : []);
  }

  /** Whether the file has bytes that we gave it. */
  lists(file: string): boolean {
    return (
      this.entries.size > 0 &&
      this.entries.has(
        this.entryOf(
          file,
          reading(file, () => digestOfFile(file)),
        ),
      )
    );
  }

  add(file: string, digest: string): void {
    const entry = this.entryOf(file, digest);
    if (this.entries.has(entry)) return;
    appendFileSync(this.file, `${this.entries.size === 0 ? HEADER : ''}${entry}\n`);
    this.entries.add(entry);
  }

  private entryOf(file: string, digest: string): string {
    return `${digest}  ${path.relative(this.folder, file).split(path.sep).join('/')}`;
  }
}

function digestOfFile(file: string): string {
  const [hash, block, descriptor] = [createHash('sha256'), Buffer.allocUnsafe(BLOCK_BYTES), openSync(file, 'r')];
  for (let length; (length = readSync(descriptor, block)) > 0;) hash.update(block.subarray(0, length));
  closeSync(descriptor);
  return hash.digest('hex');
}
