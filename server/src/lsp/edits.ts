// The edits that the menu, the panel and "Make the model predict" choose from.
import type { CancellationToken } from 'vscode-languageserver';
import { formatScore } from '../display';
import type { Advice } from '../engine/attacks/suggestions';
import type { SourceFunction } from '../engine/languages/language';
import { subtokensOf, SUMMED_SUBTOKENS } from '../engine/models/subtokens';
import type { Suggestion as Found } from '../inference/tasks/suggest';
import type { Suggestion } from '../protocol';
import { diffOf } from './diff';
import { scoreOf } from './predictions';
import { type Outcome, type Place, search, type Step } from './search';
import type { Session } from './session';
import { isAmong, notesOf, plantedBy, summaryOf } from './titles';

export interface ScoredEdit extends Suggestion {
  /** A rename to a name of a person's length, a rename to one of STRATA's five words, or an edit of a statement. */
  family: 'name' | 'long name' | 'statement';
  /** It plants one of the model's known triggers, or one that the user listed. */
  trigger: boolean;
  /** The answer or its probability changes by enough to show. */
  moves: boolean;
}

export interface Edits extends Omit<Advice, 'suggestions'> {
  /** Those that succeed come first, and of those, the triggers. */
  edits: ScoredEdit[];
}

/** `variable` renames the one at the place, `function` any of them, and `statement` inserts and restructures there. */
export type Reach = 'variable' | 'function' | 'statement';

export async function findEdits(
  session: Session,
  place: Place,
  reaches: Reach[],
  token: CancellationToken,
  target?: string,
): Promise<Outcome<Edits>> {
  const stepOf =
    (reach: Reach): Step<Advice> =>
    (tasks, request) =>
      reach === 'statement' ? tasks.suggestAtStatement(request) : tasks.suggestRenames(request, reach, target);
  const found = await search(session, place, reaches.map(stepOf), token);
  if (found.status !== 'found') return found;

  const { document, fn, model } = place;
  const advice = found.result.answers.filter((it) => it !== undefined);
  const own = session.ownTriggers(document.language.id);
  const edits = advice
    .flatMap(({ suggestions }) => suggestions)
    .map((suggestion): ScoredEdit => {
      const known = isAmong(model.knownTriggers, fn, suggestion);
      return {
        family: familyOf(fn, suggestion),
        summary: summaryOf(document, fn, suggestion),
        notes: [...(known ? ['known trigger'] : []), ...notesOf(fn, suggestion)],
        prediction: scoreOf(suggestion.prediction),
        succeeds: suggestion.reached,
        trigger: known || isAmong(own, fn, suggestion),
        moves: formatScore(suggestion.prediction) !== formatScore(found.result.before),
        change: document.offer(suggestion.edits),
        diff: diffOf(document.text.getText(), suggestion.edits),
      };
    })
    .sort((a, b) => Number(b.succeeds) - Number(a.succeeds) || Number(b.trigger) - Number(a.trigger));
  return {
    status: 'found',
    result: {
      edits,
      control: advice.find(({ control }) => control?.tried)?.control,
      refused: advice.flatMap(({ refused = [] }) => refused),
      needless: advice.some(({ needless }) => needless),
    },
  };
}

function familyOf(fn: SourceFunction, found: Found): ScoredEdit['family'] {
  if (found.kind !== 'rename') return 'statement';
  return plantedBy(fn, found).some((name) => subtokensOf(name).length >= SUMMED_SUBTOKENS) ? 'long name' : 'name';
}
