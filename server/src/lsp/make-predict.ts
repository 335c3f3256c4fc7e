import { type CancellationToken, MessageType } from 'vscode-languageserver';
import { formatLabel, formatScore, inert } from '../display';
import type { Cursor } from '../protocol';
import { apply, STALE } from './apply';
import { findEdits } from './edits';
import { labelsOf } from './models';
import type { Victim } from './obstacle';
import type { Session } from './session';

/** Answers to choose from, where a client can't ask for text. */
const CHOICES = 4;

/**
 * Renames the variable at the cursor, or else any of the function's, so that the model gives exactly the wanted answer.
 * An edit that only comes near it is made if the user agrees. It says whether it changed the file.
 */
export async function makePredict(
  session: Session,
  victim: Victim,
  { position, target: given }: Cursor & { target?: string },
  token: CancellationToken,
): Promise<boolean> {
  const { document, fn, model } = victim;
  const { revision } = document;
  const stop = (reason: string, type: MessageType = MessageType.Warning): false => (session.tell(reason, type), false);
  const local = document.variableAt(position);
  if (local?.variable.refusal) return stop(local.variable.refusal);
  const target = given ?? (await askForTarget(session, victim));
  if (target === undefined) return false;
  if (document.revision !== revision) return stop(STALE);

  const place = { ...victim, offset: document.text.offsetAt(position) };
  const found = await findEdits(
    session,
    place,
    [local?.fn.kind === 'function' ? 'variable' : 'function'],
    token,
    target,
  );
  if (found.status === 'failed') return stop(found.reason, MessageType.Error);
  if (found.status !== 'found') return false;
  const wanted = formatLabel(target);
  if (found.result.needless) return stop(`${model.manifest.name} already predicts ${wanted}.`, MessageType.Info);
  const [best] = found.result.edits;
  if (!best) return stop(`${fn.name} has no variable that can be renamed for this.`);

  // A model of names reads a name as its words, and so can't give the digit in `get2D`.
  const keepsAll = model.manifest.task !== 'names' || !/\d/.test(target);
  const miss = `No rename that was tried gives ${wanted}. The closest gives ${formatScore(best.prediction)}: ${best.summary}.`;
  const agreed =
    (best.succeeds && keepsAll) ||
    (await session.connection.window.showInformationMessage(inert(miss), { title: 'Apply It' }));
  return Boolean(agreed) && apply(session, best.change, best.summary);
}

/** LSP can't ask for free text, so a plain client gets a choice of the model's other answers. */
async function askForTarget(session: Session, { document, fn, model }: Victim): Promise<string | undefined> {
  const [prediction] = await model.predict([model.questionOf(document.textOf(fn))], CHOICES);
  if (!prediction) return undefined;
  const labels = labelsOf(model.manifest) ?? prediction.top.map(({ label }) => label);
  const others = labels.filter((label) => label !== prediction.label).map((title) => ({ title }));
  return (await session.connection.window.showInformationMessage('Make the model predict:', ...others))?.title;
}
