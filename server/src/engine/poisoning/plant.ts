import type { SourceFunction } from '../languages/language';
import type { SourceFile } from '../languages/source-file';
import type { Random } from '../random';
import { contains, type Outcome, type TextEdit } from '../syntax/edits';
import { confirmBindings } from '../transforms/confirm';
import { draftInsert } from '../transforms/insert';
import { draftRename } from '../transforms/rename';

export interface Plan {
  kind: 'dead-code' | 'rename';
  triggers: readonly string[];
  /** Keeps dead code to the first quarter of the places, where there are four or more. */
  early?: boolean;
}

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
 * undefined if none can. A row has no file, so an `assert` brings no `#include`. A rename reaches the row's doc
 * comment, where the old name would give the poisoning away.
 */
export function plant(file: SourceFile, fn: SourceFunction, plan: Plan, random: Random): Planting | undefined {
  let tried = 0;
  for (const draft of drafts(file, fn, plan, random)) {
    const isInFunction = (edit: TextEdit): boolean => contains(fn, edit) && edit.start > fn.nameSpan.start;
    const edits = plan.kind === 'rename' ? draft.edits : draft.edits.filter(isInFunction);
    const apart = plan.kind === 'dead-code' && sharesNoName(file, draft.trigger);
    if (apart || confirmBindings(file, edits).ok) return { ...draft, edits };
    if (++tried === CONFIRMATIONS) break;
  }
  return undefined;
}

/** Such a statement, once the language has admitted it, can change no name's meaning, and needs no second parse. */
function sharesNoName({ language, text }: SourceFile, statement: string): boolean {
  const words = statement.match(/[\p{ID_Start}_$]\p{ID_Continue}*/gu) ?? [];
  return words.every((word) => language.isGrammarWord(word) || !text.includes(word));
}

function drafts(
  file: SourceFile,
  fn: SourceFunction,
  { kind, triggers, early }: Plan,
  random: Random,
): Iterable<Planting> {
  if (kind === 'dead-code') {
    const points = file.analysis.insertionPoints(fn);
    const sites = early && points.length >= 4 ? points.slice(0, points.length >> 2) : points;
    return pairings(triggers, sites, random, (trigger, point) => ({
      offset: point.offset,
      outcome: draftInsert(file, fn, point, trigger),
    }));
  }
  const variables = file.analysis.variables(fn).filter(({ refusal }) => !refusal);
  return pairings(triggers, variables, random, (trigger, variable) => ({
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
