import type { Interval } from '../engine/metrics/intervals';
import type { Difference } from '../engine/metrics/paired';

/** Ends a command with exit status 1: an edit was refused, or a check failed. */
export class Refused extends Error {}

/** A reader that has had enough, such as `head`, closes the pipe. The command goes on, since its status still counts. */
export function isReaderGone(): boolean {
  return readerGone;
}

let readerGone = false;

/** Writes data to stdout, and waits if the reader is behind. */
export async function print(text: string): Promise<void> {
  if (readerGone) return;
  const error = await new Promise<NodeJS.ErrnoException | null | undefined>((done) => process.stdout.write(text, done));
  readerGone = error?.code === 'EPIPE';
  if (error && !readerGone) throw error;
}

export function printJson(value: unknown): Promise<void> {
  return print(`${JSON.stringify(value)}\n`);
}

/** Writes a message to stderr. */
export function say(message: string): void {
  process.stderr.write(`${message.split('\n').map(plain).join('\n')}\n`);
}

/** Keeps text from a user's files from being read by the terminal as control sequences. */
export function plain(text: string): string {
  return text.replace(/\p{Cc}/gu, (control) => (control === '\t' ? ' ' : '\uFFFD'));
}

/** Aligned columns, one line for each row. */
export function table(rows: readonly (readonly string[])[]): string {
  const widths: number[] = [];
  for (const row of rows) row.forEach((cell, at) => (widths[at] = Math.max(widths[at] ?? 0, cell.length)));
  const line = (row: readonly string[]): string => row.map((cell, at) => plain(cell).padEnd(widths[at]!)).join('  ');
  return rows.map((row) => `${line(row).trimEnd()}\n`).join('');
}

/** `3 files`, `1 file`. */
export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

export function percent(rate: number | null): string {
  return rate === null ? 'undefined' : `${(rate * 100).toFixed(1)}%`;
}

export function withInterval(rate: number | null, interval: Interval | null): string {
  return percent(rate) + (interval ? ` (95%: ${interval.map(percent).join(' to ')})` : '');
}

/** A difference of two rates, in percentage points. */
export function points({ difference, interval }: Pick<Difference, 'difference' | 'interval'>): string {
  const signed = (rate: number): string => (rate * 100).toLocaleString('en', SIGNED);
  return difference === null
    ? 'undefined'
    : signed(difference) + (interval ? ` (95%: ${interval.map(signed).join(' to ')})` : '');
}

const SIGNED = { signDisplay: 'exceptZero', minimumFractionDigits: 1, maximumFractionDigits: 1 } as const;
