import path from 'node:path';
import type { Skip } from '../datasets/units';
import { InputError } from '../engine/errors';
import { counted, say } from './terminal';

const LISTED = 100;

/** Counts what a batch had to leave out, and keeps the first few, so that memory stays flat. */
export class Skips {
  count = 0;
  readonly first: Skip[] = [];
  /** A tree is read once for each of its languages, and an unreadable folder turns up each time. */
  private readonly folders = new Set<string>();

  add(skips: readonly Skip[]): void {
    for (const skip of skips) {
      if (this.folders.has(skip.file)) continue;
      if (skip.file.endsWith(path.sep)) this.folders.add(skip.file);
      this.count++;
      if (this.first.length < LISTED) this.first.push(skip);
    }
  }

  /** Tells the user. A run that skipped something and did nothing was given bad input. */
  report(done: number): void {
    if (this.count === 0) return;
    // When everything fails in one way, the fault is the input's as a whole, and one line says it.
    const alike = done === 0 && this.first.every(({ reason }) => reason === this.first[0]!.reason);
    const listed = alike ? this.first.slice(0, 1) : this.first;
    const lines = listed.map(({ file, line, reason }) => `${file}${line ? `:${line}` : ''}: ${reason}`);
    if (this.count > listed.length) lines.push(`… and ${this.count - listed.length} more.`);
    if (done === 0) throw new InputError(lines.join('\n'));
    say(`Skipped ${counted(this.count, 'item')}:\n${lines.join('\n')}`);
  }
}
