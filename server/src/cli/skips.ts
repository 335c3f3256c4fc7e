import type { Skip } from '../datasets/units';
import { InputError } from '../engine/errors';
import { counted, say } from './terminal';

const LISTED = 100;

/** Counts what a batch had to leave out, and keeps the first few, so that memory stays flat. */
export class Skips {
  count = 0;
  readonly first: Skip[] = [];

  add(skips: readonly Skip[]): void {
    this.count += skips.length;
    this.first.push(...skips.slice(0, LISTED - this.first.length));
  }

  /** Tells the user. A run that skipped something and did nothing was given bad input. */
  report(done: number): void {
    if (this.count === 0) return;
    const lines = this.first.map(({ file, line, reason }) => `${file}${line ? `:${line}` : ''}: ${reason}`);
    if (this.count > LISTED) lines.push(`… and ${this.count - LISTED} more.`);
    if (done === 0) throw new InputError(lines.join('\n'));
    say(`Skipped ${counted(this.count, 'item')}:\n${lines.join('\n')}`);
  }
}
