// A threshold that sets the exit status. It passes only on enough evidence.
import { InvalidArgumentError, Option } from 'commander';
import { percent, Refused, say } from './terminal';

/** The share of an input that a gate must have read. Real trees and data sets have a few bad files or rows. */
const LEAST_READ = 0.9;

export interface Gate {
  verdict: 'passed' | 'failed' | 'inconclusive';
  /** What was measured, and on how much; or what is missing. */
  reason: string;
}

export interface GateOptions {
  minCoverage?: number;
}

export const rateOption = (flags: string, help: string): Option =>
  new Option(flags, help).argParser((value) => {
    const rate = /^(\d*\.)?\d+%?$/.test(value) ? parseFloat(value) / (value.endsWith('%') ? 100 : 1) : NaN;
    if (rate <= 1) return rate;
    throw new InvalidArgumentError('Give a fraction from 0 to 1, or a percentage such as 20%.');
  });

export const coverageOption = (): Option =>
  rateOption(
    '--min-coverage <rate>',
    `the share of the input that a gate must have read (default: ${100 * LEAST_READ}%)`,
  );

/** Says so if too little of the input was read. */
export function tooLittleRead(share: number | null, { minCoverage = LEAST_READ }: GateOptions): string | undefined {
  if ((share ?? 0) >= minCoverage) return undefined;
  return `Only ${percent(share ?? 0)} of the input could be read, and --min-coverage is ${percent(minCoverage)}.`;
}

/** What was found past the threshold fails, however little was measured. Otherwise any lack makes it inconclusive. */
export function gateOf(finding: { isPast: boolean; measured: string }, lacks: (string | false | undefined)[]): Gate {
  const lacking = lacks.filter(Boolean).join(' ');
  if (finding.isPast) return { verdict: 'failed', reason: `${finding.measured} ${lacking}`.trim() };
  return lacking ? { verdict: 'inconclusive', reason: lacking } : { verdict: 'passed', reason: finding.measured };
}

/** A command's last step. */
export function enforce(gate: Gate | undefined): void {
  if (!gate) return;
  const message = `The check ${gate.verdict === 'inconclusive' ? 'is inconclusive' : gate.verdict}. ${gate.reason}`;
  if (gate.verdict !== 'passed') throw new Refused(message);
  say(message);
}
