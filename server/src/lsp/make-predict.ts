import { type CancellationToken, MessageType } from 'vscode-languageserver';
import type { Advice } from '../engine/attacks/suggestions';
import type { SourceFunction } from '../engine/languages/language';
import { inert } from '../display';
import type { Cursor } from '../protocol';
import type { OpenDocument } from './document';
import { labelsOf } from './models';
import { search, type Step, titleOf } from './search';
import { type Session, STALE } from './session';

/** Renames the variable at the cursor, or else any of the function's, so that the model gives the wanted answer. */
export async function makePredict(
  session: Session,
  document: OpenDocument,
  fn: SourceFunction,
  { position, target: given }: Cursor & { target?: string },
  token: CancellationToken,
): Promise<void> {
  const { revision } = document;
  const offset = document.text.offsetAt(position);
  const local = document.variableAt(position);
  if (local?.variable.refusal) return session.tell(local.variable.refusal, MessageType.Warning);
  const target = given ?? (await askForTarget(session, document, fn));
  if (target === undefined) return;
  if (document.revision !== revision) return session.tell(STALE, MessageType.Warning);

  const step: Step<Advice> = (tasks, request) => tasks.suggestRenames(request, local ? 'variable' : 'function', target);
  const found = await search(session, { document, fn, offset }, [step], token);
  if (found.status === 'failed') session.tell(found.reason, MessageType.Error);
  if (found.status !== 'found') return;
  const best = found.results[0]?.suggestions[0];
  if (!best) return session.tell(`${fn.name} has no variable that can be renamed for this.`, MessageType.Warning);

  const change = document.changeOf(best.edits);
  const miss = inert(`No rename that was tried makes the model predict ${target}. The closest: ${titleOf(best)}.`);
  if (best.reached || (await session.connection.window.showInformationMessage(miss, { title: 'Apply It' }))) {
    await session.apply(change, best.description);
  }
}

/** LSP can't ask for free text, so a plain client gets a choice of the model's other answers. */
async function askForTarget(session: Session, document: OpenDocument, fn: SourceFunction): Promise<string | undefined> {
  const model = session.models.selected(document.language.id);
  const prediction = (await model?.predict([document.textOf(fn)], 4))?.[0];
  if (!model || !prediction) return undefined;
  const labels = labelsOf(model.manifest) ?? prediction.top.map(({ label }) => label);
  const others = labels.filter((label) => label !== prediction.label).map((title) => ({ title }));
  return (await session.connection.window.showInformationMessage('Make the model predict:', ...others))?.title;
}
