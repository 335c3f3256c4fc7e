import type { Difference } from '../../engine/metrics/paired';
import type { Settings } from '../attack/settings';
import type { Summary } from '../attack/summary';
import type { Finding } from '../sarif';

/** Both models on examples that were made against neither more than the other. */
export interface Measure extends Difference {
  name: string;
  /** `truth` holds answers to the known ones. `own answer` is for unlabelled code, and says nothing of being right. */
  against: 'truth' | 'own answer';
}

/** Examples that were made against one model fool it by construction, so they give no difference between the two. */
export interface Transfer {
  name: string;
  examples: number;
  /** The model that they were not made against, and how many of them change its answer too. */
  to: 'A' | 'B';
  fooled: number;
}

/** `comparison.json`. */
export interface Comparison extends Pick<Settings, 'version' | 'input' | 'seed' | 'replay'> {
  formatVersion: 2;
  a: Settings['model'];
  b: Settings['model'];
  coverage: Record<'a' | 'b', Summary['coverage']>;
  measures: Measure[];
  transfers: Transfer[];
  /** Examples on which B was fooled and A was not. */
  regressions: Finding[];
}

const CREDIT = { names: 'F1 of each name', generate: 'BLEU of each method', summarize: 'BLEU of each text' };

/** What a measure's rates are. */
export function rateNameOf({ a: { task } }: Comparison, { against }: Measure): string {
  if (against === 'own answer') return 'agreement with its unedited answer';
  return task === 'defect' || task === 'clone' ? 'accuracy' : `mean ${CREDIT[task]}`;
}

export function describeTransfer({ name, examples, to, fooled }: Transfer): string {
  return `${name}: ${fooled} of ${examples} change ${to}'s answer too.`;
}
