import {
  type CancellationToken,
  type CodeAction,
  type CodeActionParams,
  CodeActionTriggerKind,
  LSPErrorCodes,
  MessageType,
  ResponseError,
} from 'vscode-languageserver';
import type { Advice } from '../engine/attacks/suggestions';
import type { SourceFunction } from '../engine/languages/language';
import { touches } from '../engine/syntax/edits';
import { inert } from '../display';
import { ACTION_KIND, type Change, ClientCommand, type Cursor, ServerCommand } from '../protocol';
import { reversion } from './baseline-commands';
import type { OpenDocument } from './document';
import { search, type Step, titleOf } from './search';
import { type Session, STALE } from './session';

/**
 * On a local, its best renames; on a function's name, the best of all its locals; and wherever there is a statement,
 * insertions and restructurings. Each title ends with the prediction that the edit gives.
 */
export function registerCodeActions(session: Session): void {
  session.connection.onCodeAction((params, token) => actionsAt(session, params, token));
  session.connection.onCodeActionResolve((action) => {
    if (!action.data) return action;
    const edit = session.editOf(action.data as Change);
    if (edit) return { ...action, edit };
    session.tell(STALE, MessageType.Warning);
    return new ResponseError(LSPErrorCodes.ContentModified, STALE);
  });
}

async function actionsAt(
  session: Session,
  { textDocument, range, context }: CodeActionParams,
  token: CancellationToken,
): Promise<CodeAction[]> {
  // Editors ask for other kinds on every save.
  if (context?.only?.every((kind) => kind !== '' && !`${ACTION_KIND}.`.startsWith(`${kind}.`))) return [];
  const document = session.document(textDocument);
  if (!document) return [];
  const local = document.variableAt(range.start);
  // A selection of whole lines starts in the indentation, which can be outside the function.
  const offset = local ? document.text.offsetAt(range.start) : firstInLine(document, document.spanOf(range).start);
  const position = document.text.positionAt(offset);
  const fn = document.functionAt(position);
  if (!fn || !document.variablesOf(fn)) return [];

  const cursor = { uri: textDocument.uri, version: document.text.version, position };
  const onName = touches(fn.nameSpan, offset);
  const model = session.models.selected(document.language.id);
  const pairing = onName && model?.manifest.task === 'clone';
  const partner = pairing ? [command(`Compare other methods with ${fn.name}`, ServerCommand.setPartner, cursor)] : [];
  if (!model || model.whyIdle) return partner;
  const removals = (document.explained?.start === fn.start ? document.explained.reasons : []).flatMap(
    ({ text, removal }) => (removal ? edit(session, `Remove the likely trigger ${text}`, removal) : []),
  );
  const why = command('Why this prediction?', ServerCommand.explain, cursor);
  const renameable = local?.fn.kind === 'function' && !local.variable.refusal;
  const aim = onName || renameable ? [command('Make the model predict…', ServerCommand.makePredict, cursor)] : [];
  const baseline = baselineActions(session, document, fn, cursor);

  // Editors send this one on every move of the cursor.
  if (context?.triggerKind === CodeActionTriggerKind.Automatic) {
    if (aim.length === 0) return removals;
    const title = `Attack ${local?.variable.name ?? fn.name}…`;
    const menu = session.extension ? [command(title, ClientCommand.attackHere, cursor)] : [];
    return [...removals, ...menu, ...aim, ...(onName ? [why] : []), ...partner];
  }

  const renames: Step<Advice> = (tasks, request) => tasks.suggestRenames(request, renameable ? 'variable' : 'function');
  const statements: Step<Advice> = (tasks, request) => tasks.suggestAtStatement(request);
  const steps = aim.length > 0 ? [statements, renames] : [statements];
  const { revision } = document;
  const found = await search(session, { document, fn, offset }, steps, token);
  if (found.status === 'failed') session.tell(found.reason, MessageType.Error);
  if (document.revision !== revision) return [];
  if (found.status !== 'found') return baseline;

  const [atStatement = [], ofNames = []] = found.results.map((result) =>
    result?.suggestions.map((suggestion) => edit(session, titleOf(suggestion), document.changeOf(suggestion.edits))),
  );
  const reason = session.capabilities.textDocument?.codeAction?.disabledSupport ? local?.variable.refusal : undefined;
  const refused = reason ? [{ title: `Rename ${local?.variable.name}`, kind: ACTION_KIND, disabled: { reason } }] : [];
  return [...removals, ...ofNames, ...refused, ...aim, ...atStatement, why, ...partner, ...baseline];
}

function firstInLine(document: OpenDocument, offset: number): number {
  const blanks = /[ \t]*(?=\S)|/y;
  blanks.lastIndex = offset;
  return document.text.getText()[offset - 1]?.trim()
    ? offset
    : offset + blanks.exec(document.text.getText())![0].length;
}

function baselineActions(session: Session, document: OpenDocument, fn: SourceFunction, cursor: Cursor): CodeAction[] {
  const back = reversion(document, fn);
  const pin = command('Pin this version as the baseline', ServerCommand.pinBaseline, cursor);
  const reset = command('Reset the baseline to the version that was opened', ServerCommand.resetBaseline, cursor);
  return [
    ...(back ? [edit(session, `Revert ${fn.name} to its baseline`, back), pin] : []),
    ...(document.baselines.isPinned(fn) ? [reset] : []),
  ];
}

function command(title: string, command: string, cursor: Cursor): CodeAction {
  return { title, kind: ACTION_KIND, command: { title, command, arguments: [cursor] } };
}

/**
 * An edit is held back until the action is chosen when only the server can tell that it has gone stale: for a client
 * whose edits have no version, and for VS Code, which drops the version of a code action's edit.
 */
function edit(session: Session, title: string, change: Change): CodeAction {
  const { textDocument, workspace } = session.capabilities;
  const resolves = textDocument?.codeAction?.resolveSupport?.properties.includes('edit');
  const checksVersion = workspace?.workspaceEdit?.documentChanges && !session.extension;
  const action = { title: inert(title), kind: ACTION_KIND, data: change };
  return resolves && !checksVersion ? action : { ...action, edit: session.editOf(change) };
}
