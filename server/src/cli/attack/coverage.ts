// Whether an attack measured enough of its input for a gate to rest on it.
import { type GateOptions, tooLittleRead } from '../gates';
import { counted, percent } from '../terminal';
import type { Summary } from './summary';

/**
 * The share of examples that must have been attacked. In real code many functions have no variable, and a classifier's
 * wrong answers are skipped too, so half is usual.
 */
const LEAST_ATTACKED = 0.2;

/** Attacks that a run must have made if `--limit` cut it short; and examples that show a model to be constant. */
const FEWEST = 10;

export function lacksOf(summary: Summary, options: GateOptions): string[] {
  const { coverage, attempted, examples, skippedByReason, limit, constant, model } = summary;
  const attacked = Math.round((coverage.attacked ?? 0) * examples);
  const [cause = ''] = attacked < attempted ? ["Edits fell outside the model's window."] : Object.keys(skippedByReason);
  const few = `Only ${attacked} of ${counted(examples, 'example')} could be attacked, and a check needs`;
  const lacks = [
    tooLittleRead(coverage.read, options),
    (coverage.attacked ?? 0) < LEAST_ATTACKED && `${few} ${percent(LEAST_ATTACKED)}. ${cause}`.trim(),
    examples === limit &&
      attacked < FEWEST &&
      `With --limit ${limit}, a check needs ${FEWEST} attacks, and there were ${attacked}.`,
    constant && examples >= FEWEST && `${model.name} gives every example the same answer and score, so it reads none.`,
  ];
  return lacks.filter((lack) => typeof lack === 'string');
}

export function describeCoverage({ coverage, attempted, examples, limit }: Summary): string {
  const part = examples === limit ? `the input up to --limit ${limit}` : 'the input';
  return `${percent(coverage.read)} of ${part} was read, and ${attempted} of ${counted(examples, 'example')} attacked.`;
}
