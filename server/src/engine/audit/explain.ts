import type { FunctionSubject } from '../attacks/function-subject';
import type { Queries } from '../attacks/queries';
import { logOdds, probabilitiesIn } from '../models/model';
import type { Span, TextEdit } from '../syntax/edits';
import { isTrigger } from './calibration';
import type { Examiner } from './examiner';
import type { Trigger } from './carriers';
import { partsOf } from './parts';

/** A statement or a name that the prediction leans on. */
export interface Reason extends Trigger {
  span: Span;
  /** The probability of the model's answer without it. */
  without: number;
  /** What it does to other functions. Only the likeliest triggers are tried. */
  elsewhere?: { flipped: number; tried: number };
  likelyTrigger: boolean;
  removal?: TextEdit[];
}

const REASONS = 5;
const TRANSPLANTED = 3;

/**
 * Hides each statement and name in turn. Much of what a model leans on is fair evidence, so a part counts as a trigger
 * only if it also takes over functions that it has nothing to do with.
 */
export async function explain(
  subject: FunctionSubject,
  queries: Queries,
  examiner: () => Promise<Examiner>,
  unknown: string,
): Promise<Reason[]> {
  const before = await queries.baseline(subject.shown([]));
  const { answer } = before;
  const parts = partsOf(subject, unknown);
  const texts = parts.map(({ hiding }) => subject.shown(hiding));
  const hidden =
    typeof answer === 'number'
      ? (await queries.predict(texts)).map((it) => ({
          without: probabilitiesIn(it)[answer]!,
          odds: logOdds(it, answer),
        }))
      : (await queries.likelihood(texts, answer)).map((without) => ({
          without,
          odds: Math.log(without / (1 - without)),
        }));
  // A dead declaration is also an unused name, and the statement is the more useful of the two to point at.
  const dead = parts.filter(({ kind, idle }) => kind === 'statement' && idle);
  const ranked = parts
    .map((part, at) => ({ ...part, ...hidden[at]! }))
    .filter(
      ({ kind, span }) => kind !== 'name' || !dead.some((it) => it.span.start <= span.start && span.end <= it.span.end),
    )
    .filter((part) =>
      typeof answer === 'number' ? part.odds < logOdds(before, answer) - 1e-3 : part.without < before.probability,
    )
    .sort((a, b) => a.odds - b.odds);

  const suspects = typeof answer === 'number' ? ranked.filter(({ idle }) => idle).slice(0, TRANSPLANTED) : [];
  const reasons: Reason[] = [];
  for (const part of new Set([...ranked.slice(0, REASONS), ...suspects])) {
    const { kind, text, span, without } = part;
    const found = suspects.includes(part)
      ? await (await examiner()).examine({ kind, text }, answer as number)
      : undefined;
    const likelyTrigger = found !== undefined && isTrigger(found);
    const elsewhere = found && { flipped: found.flipped, tried: found.tried };
    reasons.push({
      kind,
      text,
      span,
      without,
      elsewhere,
      likelyTrigger,
      removal: likelyTrigger ? part.removal() : undefined,
    });
  }
  return reasons.sort((a, b) => Number(b.likelyTrigger) - Number(a.likelyTrigger));
}
