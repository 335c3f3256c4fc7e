// Which edits the menu at a cursor offers.
import { type CancellationToken, MessageType, type Position } from 'vscode-languageserver';
import { inert } from '../display';
import { touches } from '../engine/syntax/edits';
import type { Cursor, Suggestion } from '../protocol';
import { apply } from './apply';
import { type Edits, findEdits, type Reach, type ScoredEdit } from './edits';
import type { Victim } from './obstacle';
import type { Outcome } from './search';
import type { Session } from './session';
import { titleOf } from './titles';

/** Edits in the menu at most; and how far it is filled with ones that leave the answer as it is. */
const [MOST_SHOWN, LEAST_SHOWN] = [4, 3];

/** On a local, its renames; on a function's name, those of all its locals; and anywhere, edits of the statement. */
export function reachesAt({ document, fn }: Victim, position: Position): Reach[] {
  const local = document.variableAt(position);
  if (local?.fn.kind === 'function' && !local.variable.refusal) return ['variable', 'statement'];
  return touches(fn.nameSpan, document.text.offsetAt(position)) ? ['function', 'statement'] : ['statement'];
}

export function editsAt(
  session: Session,
  victim: Victim,
  position: Position,
  token: CancellationToken,
): Promise<Outcome<Edits>> {
  const offset = victim.document.text.offsetAt(position);
  return findEdits(session, { ...victim, offset }, reachesAt(victim, position), token);
}

/** The few that are worth a row, in their order: the best of each family, then what else flips, then what moves. */
export function shortlist(edits: ScoredEdit[]): ScoredEdit[] {
  const matters = edits.filter(({ succeeds, trigger, moves }) => succeeds || trigger || moves);
  const firsts = matters.filter((edit) => matters.find(({ family }) => family === edit.family) === edit);
  const strong = new Set([...firsts, ...matters.filter(({ succeeds, trigger }) => succeeds || trigger)]);
  const size = Math.max(LEAST_SHOWN, Math.min(MOST_SHOWN, strong.size));
  const shown = [...new Set([...strong, ...matters])].slice(0, size);
  return shown.length > 0 ? edits.filter((edit) => shown.includes(edit)) : edits.slice(0, 1);
}

/** Every edit that was tried at a cursor. The extension lists them itself; another client is asked to choose. */
export async function allEdits(
  session: Session,
  victim: Victim,
  { position }: Cursor,
  token: CancellationToken,
): Promise<Suggestion[] | undefined> {
  const found = await editsAt(session, victim, position, token);
  if (found.status === 'failed') session.tell(found.reason, MessageType.Error);
  if (found.status !== 'found') return undefined;
  const { edits } = found.result;
  if (session.extension) return edits;
  const choices = edits.map((edit) => ({ title: inert(titleOf(edit)) }));
  const chosen = await session.connection.window.showInformationMessage('Apply an edit:', ...choices);
  const edit = edits[choices.findIndex(({ title }) => title === chosen?.title)];
  if (edit) await apply(session, edit.change, edit.summary);
  return undefined;
}
