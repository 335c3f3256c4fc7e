// Whether an attack measured enough of its input for a gate to rest on it.
import { type GateOptions, tooLittleRead } from '../gates';
import { counted, percent } from '../terminal';
import type { Summary } from './summary';

/**
 * The share of examples that must have been attacked. In real code many functions have no variable, and a classifier's
 * wrong answers are skipped too, so half is usual.
 */
const LEAST_ATTACKED = 0.2;

export function lacksOf({ coverage, attempted, examples, skippedByReason }: Summary, options: GateOptions): string[] {
  const [commonest = ''] = Object.keys(skippedByReason);
  const few = `Only ${attempted} of ${counted(examples, 'example')} could be attacked, and a check needs ${percent(LEAST_ATTACKED)}.`;
  const tooFew = (coverage.attacked ?? 0) < LEAST_ATTACKED;
  return [tooLittleRead(coverage.read, options) ?? [], tooFew ? `${few} ${commonest}`.trim() : []].flat();
}

export function describeCoverage({ coverage, attempted, examples }: Summary): string {
  return `${percent(coverage.read)} of the input was read, and ${attempted} of ${counted(examples, 'example')} attacked.`;
}
