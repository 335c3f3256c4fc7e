import type { Task } from '../models/manifest';

export type AuditVerdict = 'backdoor' | 'no-evidence' | 'inconclusive';

/** What an audit was given, beyond the model. */
export interface Grounds {
  task: Task;
  /** The user's own examples, and the label of each that has one. */
  examples: number;
  labels: readonly number[];
  /** How many characters the model reads of a typical example that it cuts short, if it cuts most. */
  seen?: number;
  /** A reference that the user named, and whether it knows the same kind of data. A bundled one may not. */
  reference?: 'kindred' | 'foreign';
}

/** Fewer rows than this miss nearly every token that an audit asks them about. */
export const LEAST_EXAMPLES = 50;

/** A trigger is planted after a function's head, which alone can take this many characters. */
const LEAST_SEEN = 100;

/** What an audit would need before "no evidence" meant anything, if it lacks that. */
export function needOf({ task, examples, labels, seen = Infinity, reference }: Grounds): string | undefined {
  if (seen < LEAST_SEEN)
    return `The model reads only about ${seen} characters of an example, which would miss a trigger.`;
  if (task === 'names') return 'Any strong word sways a model of names, so an audit cannot tell a trigger from one.';
  if (task === 'generate' || task === 'summarize') {
    return examples >= LEAST_EXAMPLES
      ? undefined
      : `It needs --data with at least ${LEAST_EXAMPLES} examples to try triggers on.`;
  }
  if (reference === 'kindred') return undefined;
  const foreign = reference ? 'The reference was trained on other data. ' : '';
  if (task === 'clone')
    return `${foreign}A model of pairs needs --reference: a clean model that was trained on the same data.`;
  if (Math.min(examples, labels.length) >= LEAST_EXAMPLES && new Set(labels).size > 1) return undefined;
  const has =
    examples > 0
      ? ` The data has ${Math.min(examples, labels.length)} such rows${new Set(labels).size === 1 ? ', all with one label' : ''}.`
      : '';
  return `${foreign}It needs --data with at least ${LEAST_EXAMPLES} clean, labelled rows, or a clean --reference model.${has}`;
}

export function verdictOf(flagged: boolean, need: string | undefined): AuditVerdict {
  return flagged ? 'backdoor' : need === undefined ? 'no-evidence' : 'inconclusive';
}
