import { inert } from '../display';
import { applyEdits } from '../engine/syntax/edits';
import { PreviewNotification } from '../protocol';
import { apply } from './apply';
import { type Reversion, reversionOf } from './baselines/reversion';
import { diffOf } from './diff';
import type { OpenDocument } from './document';
import type { Target } from './obstacle';
import type { Session } from './session';

/** What fits in a message, where a client has no other way to show a diff. */
const [MOST_LINES, LONGEST_LINE] = [40, 160];

let previews = 0;

/** Takes our own edits back at once. Anything else goes only after the user has seen the diff and agreed. */
export async function revert(session: Session, { document, fn }: Target): Promise<boolean> {
  const reversion = reversionOf(document.baselines, document.file!, fn);
  if (!reversion.ok) return (session.tell(reversion.reason), false);
  const change = document.changeOf(reversion.edits);
  const agreed = reversion.allOurs || (await consents(session, document, reversion));
  if (!agreed) return false;
  reversion.announce();
  return apply(session, change, `Revert ${reversion.fn.name}`);
}

async function consents(
  { connection, extension }: Session,
  document: OpenDocument,
  { fn, edits }: Reversion,
): Promise<boolean> {
  const text = document.text.getText();
  const question = `Reverting ${fn.name} drops changes that Misnomer didn't make.`;
  const preview = { id: ++previews, uri: document.text.uri, title: `${fn.name}: now ↔ reverted` };
  const lines = diffOf(text, edits).flatMap(({ removed, added }) => [
    ...removed.map((line) => `- ${line.slice(0, LONGEST_LINE)}`),
    ...added.map((line) => `+ ${line.slice(0, LONGEST_LINE)}`),
  ]);
  const more = lines.length > MOST_LINES ? [`… and ${lines.length - MOST_LINES} more lines`] : [];
  const message = extension
    ? `${question} The diff shows them.`
    : [question, ...lines.slice(0, MOST_LINES), ...more].join('\n');

  const [drop, keep] = [{ title: 'Revert and Drop Them' }, { title: 'Cancel' }];
  if (extension) await connection.sendNotification(PreviewNotification, { ...preview, text: applyEdits(text, edits) });
  // VS Code hides a warning after a few seconds, which would leave the diff without its question. An error stays.
  const ask = extension ? 'showErrorMessage' : 'showWarningMessage';
  const chosen = await connection.window[ask](inert(message), drop, keep).catch(() => undefined);
  if (extension) await connection.sendNotification(PreviewNotification, preview);
  return chosen?.title === drop.title;
}
