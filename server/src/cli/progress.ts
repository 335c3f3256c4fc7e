import { SingleBar } from 'cli-progress';

/** A bar on stderr. It shows only on a terminal, and clears itself at the end. */
export class Progress implements Disposable {
  private readonly bar = new SingleBar({
    format: '{bar} {percentage}%  {note}  {duration_formatted}',
    barsize: 30,
    clearOnComplete: true,
    // Despite the name, this leaves the terminal's own wrapping alone, so a kill has nothing to restore.
    linewrap: true,
  });

  constructor() {
    this.bar.start(1, 0, { note: '' });
  }

  /** `fraction` is from 0 to 1. */
  update(fraction: number, note: string): void {
    this.bar.update(fraction, { note });
  }

  [Symbol.dispose](): void {
    this.bar.stop();
  }
}
