import { type SuggestionList, SuggestRequest } from '../protocol';
import { findEdits, type Reach } from './edits';
import { victimAt } from './obstacle';
import type { Session } from './session';

const MOST_SHOWN = 8;

/** The panel's list of edits for the function at the cursor, each with the lines that it changes. */
export function registerSuggestions(session: Session): void {
  session.connection.onRequest(SuggestRequest, async ({ target, ...cursor }, token): Promise<SuggestionList> => {
    const stopped = { suggestions: [], notice: 'The search was stopped.' };
    const victim = victimAt(session, cursor);
    if (typeof victim === 'string') return { suggestions: [], notice: victim };
    if (!session.document(cursor)) return stopped;

    const reaches: Reach[] = target ? ['function'] : ['function', 'statement'];
    const found = await findEdits(session, { ...victim, offset: victim.fn.nameSpan.start }, reaches, token, target);
    if (found.status === 'failed') return { suggestions: [], notice: found.reason };
    if (found.status === 'nothing') return stopped;
    const { edits, control, needless } = found.result;
    if (needless) return { suggestions: [], notice: `The model already predicts ${target}.` };

    const missed = edits.length > 0 && !edits[0]!.succeeds;
    const goal = target ? `gave ${target}` : 'changed the answer';
    const notices = [
      missed && `No edit that was tried ${goal}. These came closest.`,
      control && `Control: ${control.reached} of ${control.tried} renames to random words ${goal}.`,
    ];
    return { suggestions: edits.slice(0, MOST_SHOWN), notice: notices.filter(Boolean).join(' ') || undefined };
  });
}
