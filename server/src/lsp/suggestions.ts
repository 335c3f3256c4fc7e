import type { Advice } from '../engine/attacks/suggestions';
import { applyEdits, sortEdits, type Span, type TextEdit } from '../engine/syntax/edits';
import { lineStart } from '../engine/syntax/lines';
import { type Suggestion, type SuggestionList, SuggestRequest } from '../protocol';
import { scoreOf } from './predictions';
import { caveatOf, search, type Step } from './search';
import type { Session } from './session';

const MOST_SHOWN = 8;

/** The panel's list of edits for the function at the cursor, each with the lines that it changes. */
export function registerSuggestions(session: Session): void {
  session.connection.onRequest(SuggestRequest, async ({ target, ...cursor }, token): Promise<SuggestionList> => {
    const document = session.document(cursor);
    const fn = document?.functionAt(cursor.position);
    if (!document || !fn || !document.variablesOf(fn)) return { suggestions: [] };

    const steps: Step<Advice>[] = target
      ? [(tasks, request) => tasks.suggestRenames(request, 'function', target)]
      : [
          (tasks, request) => tasks.suggestRenames(request, 'function'),
          (tasks, request) => tasks.suggestAtStatement(request),
        ];
    const found = await search(session, { document, fn, offset: fn.nameSpan.start }, steps, token);
    if (found.status === 'failed') return { suggestions: [], notice: found.reason };
    if (found.status === 'nothing') return { suggestions: [], notice: 'The search was stopped.' };

    const results = found.results.filter((result) => result !== undefined);
    const suggestions = results
      .flatMap((result) => result.suggestions)
      .sort((a, b) => Number(b.reached) - Number(a.reached))
      .slice(0, MOST_SHOWN)
      .map((suggestion) => ({
        summary: suggestion.description,
        prediction: scoreOf(suggestion.prediction),
        caveat: caveatOf(suggestion),
        succeeds: suggestion.reached,
        change: document.changeOf(suggestion.edits),
        diff: diffOf(document.text.getText(), suggestion.edits),
      }));
    const control = results.find((result) => result.control?.tried)?.control;
    const goal = target ? 'reached the target' : 'changed the answer';
    const notice = control && `Control: ${control.reached} of ${control.tried} renames to random words ${goal}.`;
    return { suggestions, notice };
  });
}

function diffOf(text: string, edits: TextEdit[]): Suggestion['diff'] {
  const hunks: Span[] = [];
  const lineEnd = /[\r\n]|$/g;
  for (const edit of sortEdits(edits)) {
    lineEnd.lastIndex = edit.end;
    const lines = { start: lineStart(text, edit.start), end: lineEnd.exec(text)!.index };
    const last = hunks.at(-1);
    if (last && lines.start <= last.end) last.end = lines.end;
    else hunks.push(lines);
  }
  return hunks.map((hunk) => {
    const removed = text.slice(hunk.start, hunk.end).split(/\r\n?|\n/);
    const added = applyEdits(text, edits, hunk).split(/\r\n?|\n/);
    // An insertion leaves the line that it goes before as it was.
    while (removed.length > 0 && removed.at(-1) === added.at(-1)) [removed, added].forEach((lines) => lines.pop());
    return { removed, added };
  });
}
