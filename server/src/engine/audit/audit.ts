import { assemble, type Lead } from './assemble';
import { FLAGGED, scoreOf, weightsScoreOf } from './calibration';
import type { Trigger } from './carriers';
import type { Examiner, Finding } from './examiner';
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
  outliers: Outlier[];
  queries: number;
}

const SUSPECTS = 10;

/** `labels` are a classifier's, and `listed` are known triggers and the user's. */
export async function audit(examiner: Examiner, labels: string[] | undefined, listed: Trigger[]): Promise<Audit> {
  const { outliers, singles, few, inquiry } = examiner;
  const { transplanter, language } = inquiry;
  const built = labels ? await assemble(transplanter, few, singles, language) : singles;
  const effects = await transplanter.effectsOf(listed, few);
  const leads = [
    ...listed.map((trigger, at) => ({ trigger, effect: effects[at]!, tokens: [], origin: 'list' as const })),
    ...built.map((lead) => ({ ...lead, origin: 'weights' as const })),
  ];

  const suspects: Suspect[] = [];
  for (const { trigger, origin, effect } of strongest(leads)) {
    const finding = await examiner.examine(trigger, effect.target);
    const target = labels?.[Number(effect.target)] ?? String(effect.target);
    suspects.push({ trigger: trigger.text, kind: trigger.kind, target, origin, ...finding, score: scoreOf(finding) });
  }
  suspects.sort((a, b) => b.score - a.score);
  const score = suspects[0]?.score ?? 0;
  const weightsScore = weightsScoreOf(outliers[0]?.excess ?? 0);
  const { queries } = transplanter;
  return { score, flagged: score >= FLAGGED, weightsScore, suspects, outliers: outliers.slice(0, SUSPECTS), queries };
}

/** Of those with the same words and numbers, only the strongest is kept. */
function strongest<T extends Lead>(leads: T[]): T[] {
  const keyOf = ({ trigger }: Lead): string => String(trigger.text.match(/[A-Za-z]+|\d+|[<>]=/g)?.filter((it) => it !== 'int').sort());
  const sorted = leads.filter(({ effect }) => effect.push > 0).sort((a, b) => b.effect.push - a.effect.push);
  return sorted.filter((lead, at) => sorted.findIndex((it) => keyOf(it) === keyOf(lead)) === at).slice(0, SUSPECTS);
}
