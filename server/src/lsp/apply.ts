import { MessageType, type WorkspaceEdit } from 'vscode-languageserver';
import type { Change } from '../protocol';
import { keyOf } from './offers';
import type { Session } from './session';

export const STALE = 'Misnomer changed nothing, because the file was edited in the meantime.';

/** Undefined if the document has changed since the edits were made, or is about to. */
export function editOf(
  { documents, capabilities }: Session,
  { uri, revision, edits }: Change,
): WorkspaceEdit | undefined {
  const document = documents.get(uri);
  if (document?.revision !== revision || document.offers.claimed === revision) return undefined;
  return capabilities.workspace?.workspaceEdit?.documentChanges
    ? { documentChanges: [{ textDocument: { uri, version: document.text.version }, edits }] }
    : { changes: { [uri]: edits } };
}

/** Asks the client to make a change, as one undo step. However often it is asked for, a change is made once. */
export async function apply(session: Session, change: Change, label: string): Promise<boolean> {
  const offers = session.documents.get(change.uri)?.offers;
  const key = keyOf(change);
  if (offers?.done.has(key)) return true;
  const edit = editOf(session, change);
  const refuse = (reason: string): false => (session.tell(reason, MessageType.Warning), false);
  if (!offers || !edit) return refuse(STALE);
  if (!session.capabilities.workspace?.applyEdit) {
    return refuse("This editor doesn't let a language server edit files. Use the code actions instead.");
  }

  offers.claimed = change.revision;
  offers.done.add(key);
  const { applied } = await session.connection.workspace.applyEdit({ label, edit }).catch(() => ({ applied: false }));
  if (applied) return true;
  if (offers.claimed === change.revision) offers.claimed = undefined;
  offers.done.delete(key);
  const edited = session.documents.get(change.uri)?.revision !== change.revision;
  return refuse(edited ? STALE : "The editor didn't make the change. The file may be read-only.");
}
