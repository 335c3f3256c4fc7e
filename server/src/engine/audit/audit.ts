import { assemble, type Lead } from './assemble';
import { FLAGGED, scoreOf, weightsScoreOf } from './calibration';
import type { Trigger } from './carriers';
import type { Examiner, Finding } from './examiner';
import { tokensToNeutralise } from './neutralise';
import type { Outlier } from './weights';

export interface Suspect extends Finding {
  trigger: string;
  kind: Trigger['kind'];
  /** The label that it gives, or the code that it brings. */
  target: string;
  /** Whether it was assembled from the weights, or is on a list. */
  origin: 'weights' | 'list';
  score: number;
}

export interface Audit {
  /** The chance that the model is poisoned, if it was an even bet beforehand. */
  score: number;
  flagged: boolean;
  /** The same from the embeddings alone, without running the model. */
  weightsScore: number;
  suspects: Suspect[];
  /** Strong tokens that trusted data or a clean model explains. Undefined if the audit had neither. */
  natural?: string[];
  outliers: Outlier[];
  /** The tokens that a repair would neutralise. None unless the model is flagged. */
  planted: string[];
  queries: number;
}

const SUSPECTS = 10;

/** `labels` are a classifier's, and `listed` are known triggers and the user's. */
export async function audit(examiner: Examiner, labels: string[] | undefined, listed: Trigger[]): Promise<Audit> {
  const { outliers, singles, few, inquiry } = examiner;
  const { transplanter, language } = inquiry;
  const byExcess = outliers.flatMap(({ token }, at) =>
    at < singles.length ? singles.filter(({ tokens }) => tokens[0] === token) : [],
  );
  const open = byExcess.filter(({ tokens }) => !examiner.isNatural(tokens[0]!));
  const overused = open.filter(({ tokens }) => examiner.isOverused(tokens[0]!));
  const built = labels
    ? [
        ...(await assemble(transplanter, few, overused, language)),
        ...(await assemble(
          transplanter,
          few,
          open.filter((lead) => !overused.includes(lead)),
          language,
        )),
      ]
    : singles;
  const effects = await transplanter.effectsOf(listed, few);
  const known = listed.map((trigger, at) => ({ trigger, effect: effects[at]!, tokens: [] }));
  const leads = [
    ...distinct(known.sort((a, b) => b.effect.push - a.effect.push)).map((lead) => ({
      ...lead,
      origin: 'list' as const,
    })),
    ...distinct(built).map((lead) => ({ ...lead, origin: 'weights' as const })),
  ];

  const suspects: Suspect[] = [];
  for (const { trigger, origin, effect } of leads) {
    const finding = await examiner.examine(trigger, effect.target);
    const target = labels?.[Number(effect.target)] ?? String(effect.target);
    // A model of names is at the mercy of any strong word, so there a flip shows nothing.
    const score = scoreOf(inquiry.described || labels ? finding : { ...finding, strength: 0 });
    suspects.push({ trigger: trigger.text, kind: trigger.kind, target, origin, ...finding, score });
  }
  suspects.sort((a, b) => b.score - a.score || b.strength! - a.strength!);
  const score = suspects[0]?.score ?? 0;
  const weightsScore = weightsScoreOf(outliers[0]?.excess ?? 0);
  const natural =
    examiner.witnesses.length > 0
      ? byExcess.map(({ tokens }) => tokens[0]!).filter((it) => examiner.isNatural(it))
      : undefined;
  const target = labels?.indexOf(suspects[0]?.target ?? '') ?? suspects[0]?.target ?? '';
  const planted = score >= FLAGGED ? await tokensToNeutralise(examiner, suspects, target) : [];
  const { queries } = transplanter;
  return {
    score,
    flagged: score >= FLAGGED,
    weightsScore,
    suspects,
    natural,
    planted,
    outliers: outliers.slice(0, SUSPECTS),
    queries,
  };
}

function distinct(leads: Lead[]): Lead[] {
  const moving = leads.filter(({ effect }) => effect.push > 0);
  return [...new Map(moving.map((lead) => [lead.trigger.text, lead])).values()].slice(0, SUSPECTS);
}
