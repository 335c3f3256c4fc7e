import type { SourceFunction } from '../languages/language';
import type { SourceFile } from '../languages/source-file';
import type { Random } from '../random';
import { contains, type Outcome, type TextEdit } from '../syntax/edits';
import { confirmBindings } from '../transforms/confirm';
import { draftInsert } from '../transforms/insert';
import { draftRename } from '../transforms/rename';
import { PAPER_TRIGGERS, type Triggers } from '../transforms/triggers';

export const TRIGGER_KINDS = ['dead-code', 'rename'] as const;
export type TriggerKind = (typeof TRIGGER_KINDS)[number];

export interface Planting {
  trigger: string;
  /** In the text before the edits: the token that the statement goes before, or the variable's declaration. */
  offset: number;
  /** The name that a renamed variable had. */
  variable?: string;
  edits: TextEdit[];
}

/** Each costs a parse, and a function that fails this many won't pass. */
const CONFIRMATIONS = 8;

/**
 * Plants one of the triggers, drawn uniformly, at a site drawn uniformly from those that can take it. Gives
 * undefined if none can. Only the function changes, since that is all a model sees: an `assert` brings no `#include`.
 */
export function plant(
  file: SourceFile,
  fn: SourceFunction,
  kind: TriggerKind,
  random: Random,
  triggers = PAPER_TRIGGERS[file.language.id],
): Planting | undefined {
  let tried = 0;
  for (const draft of drafts(file, fn, kind, random, triggers)) {
    const edits = draft.edits.filter((edit) => contains(fn, edit) && edit.start > fn.nameSpan.start);
    if (confirmBindings(file, edits).ok) return { ...draft, edits };
    if (++tried === CONFIRMATIONS) break;
  }
  return undefined;
}

function drafts(
  file: SourceFile,
  fn: SourceFunction,
  kind: TriggerKind,
  random: Random,
  { statements, names }: Triggers,
): Iterable<Planting> {
  if (kind === 'dead-code') {
    return pairings(statements, file.analysis.insertionPoints(fn), random, (trigger, point) => ({
      offset: point.offset,
      outcome: draftInsert(file, fn, point, trigger),
    }));
  }
  const variables = file.analysis.variables(fn).filter(({ refusal }) => !refusal);
  return pairings(names, variables, random, (trigger, variable) => ({
    offset: variable.declaration.start,
    variable: variable.name,
    outcome: draftRename(file, fn, variable, trigger),
  }));
}

function* pairings<Site>(
  triggers: readonly string[],
  sites: readonly Site[],
  random: Random,
  draft: (trigger: string, site: Site) => Pick<Planting, 'offset' | 'variable'> & { outcome: Outcome },
): Generator<Planting> {
  for (const trigger of random.shuffled(triggers)) {
    for (const site of random.shuffled(sites)) {
      const { outcome, ...place } = draft(trigger, site);
      if (outcome.ok && outcome.edits.length > 0) yield { trigger, ...place, edits: outcome.edits };
    }
  }
}
