import {
  type CancellationToken,
  type CodeAction,
  type CodeActionParams,
  CodeActionTriggerKind,
  type Command,
  LSPErrorCodes,
  MessageType,
  type Position,
  type Range,
  ResponseError,
} from 'vscode-languageserver';
import { FLIP, inert } from '../display';
import { touches } from '../engine/syntax/edits';
import { ACTION_KIND, type Change, ClientCommand, type Cursor, ServerCommand } from '../protocol';
import { editOf, STALE } from './apply';
import { reversionOf } from './baselines/reversion';
import type { OpenDocument } from './document';
import { editsAt, reachesAt, shortlist } from './menu';
import { functionAt, type Target, victimAt } from './obstacle';
import type { Session } from './session';
import { quoted, titleOf } from './titles';

/** More of the user's triggers than this may be refused at one place, and would crowd out what can be done. */
const MOST_REFUSED = 2;

/** A few edits, each titled with the prediction that it gives, and the commands that lead to more. */
export function registerCodeActions(session: Session): void {
  const { connection, capabilities } = session;
  const supported = capabilities.textDocument?.codeAction;

  connection.onCodeAction(async (params, token) => {
    const actions = (await actionsAt(session, params, token)).filter(
      (it) => supported?.disabledSupport || !it.disabled,
    );
    return supported?.codeActionLiteralSupport ? actions : actions.map(asCommand);
  });
  connection.onCodeActionResolve((action) => {
    if (!action.data) return action;
    const edit = editOf(session, action.data as Change);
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
  const document = session.documents.get(textDocument.uri);
  const position = document ? placeOf(document, range) : range.start;
  const cursor = { uri: textDocument.uri, version: document?.text.version, position };
  // A request for our kind alone would otherwise end in the editor's own "no code actions", which gives no reason.
  const because = (reason: string): CodeAction[] =>
    context?.only?.includes(ACTION_KIND) ? [refusal(reason, reason)] : [];
  const target = functionAt(session, cursor);
  if (typeof target === 'string') return because(target);

  const { fn } = target;
  const onName = touches(fn.nameSpan, target.document.text.offsetAt(position));
  const pairs = onName && session.models.selected(target.document.language.id)?.manifest.task === 'clone';
  const partner = pairs ? [command(`Compare other methods with ${fn.name}`, ServerCommand.setPartner, cursor)] : [];
  const victim = victimAt(session, cursor);
  if (typeof victim === 'string') return [...partner, ...because(victim)];

  const { explained, revision } = victim.document;
  const removals = (explained?.start === fn.start ? explained.reasons : []).flatMap(({ text, removal }) =>
    removal ? edit(session, `Remove the likely trigger ${quoted(text)}`, removal) : [],
  );
  const local = victim.document.variableAt(position)?.variable;
  const renames = reachesAt(victim, position).length > 1;
  const aim = renames ? [command('Make the model predict…', ServerCommand.makePredict, cursor)] : [];
  const why = command('Why this prediction?', ServerCommand.explain, cursor);

  // Editors send this one on every move of the cursor.
  if (context?.triggerKind === CodeActionTriggerKind.Automatic) {
    const attack = command(`Attack ${local?.name ?? fn.name}…`, ClientCommand.attackHere, cursor);
    return [
      ...removals,
      ...(renames && session.extension ? [attack] : []),
      ...aim,
      ...(onName ? [why] : []),
      ...partner,
    ];
  }

  const found = await editsAt(session, victim, position, token);
  if (victim.document.revision !== revision) return [];
  const baseline = baselineActions(session, victim, cursor);
  if (found.status === 'failed') session.tell(found.reason, MessageType.Error);
  if (found.status !== 'found') return [...baseline, ...because(victim.model.problem ?? 'The search was stopped.')];

  const { edits, refused = [] } = found.result;
  const shown = shortlist(edits);
  const refusals = [
    ...(local?.refusal ? [refusal(`Rename ${local.name}`, local.refusal)] : []),
    ...refused.slice(0, MOST_REFUSED).map(({ statement, reason }) => refusal(`Insert ${quoted(statement)}`, reason)),
    ...(edits.length === 0 ? because('No edit here is sure to keep the program as it is.') : []),
  ];
  return [
    ...removals,
    ...shown.map((it) => edit(session, `${it.succeeds ? `${FLIP} ` : ''}${titleOf(it)}`, it.change)),
    ...(edits.length > shown.length ? [command(`All ${edits.length} edits…`, ServerCommand.allEdits, cursor)] : []),
    ...aim,
    why,
    ...partner,
    ...baseline,
    ...refusals,
  ];
}

/** A selection of whole lines starts in the indentation, which can be outside the function. */
function placeOf(document: OpenDocument, { start }: Range): Position {
  const [text, offset] = [document.text.getText(), document.text.offsetAt(start)];
  if (document.variableAt(start) || text[offset - 1]?.trim()) return start;
  const blanks = /[ \t]*(?=\S)|/y;
  blanks.lastIndex = offset;
  return document.text.positionAt(offset + blanks.exec(text)![0].length);
}

/** The extension has Pin and Reset on its hints and in its panel. */
function baselineActions(session: Session, { document, fn }: Target, cursor: Cursor): CodeAction[] {
  const back = reversionOf(document.baselines, document.file!, fn);
  const actions = [];
  if (back.ok)
    actions.push(command(`Revert ${back.fn.name}${back.allOurs ? '' : '…'}`, ServerCommand.revertToBaseline, cursor));
  if (session.extension) return actions;
  if (document.baselineOf(fn)?.text !== document.textOf(fn)) {
    actions.push(command('Pin this version as the baseline', ServerCommand.pinBaseline, cursor));
  }
  if (document.isPinned(fn)) actions.push(command('Reset the baseline', ServerCommand.resetBaseline, cursor));
  return actions;
}

function command(title: string, command: string, cursor: Cursor): CodeAction {
  return { title, kind: ACTION_KIND, command: { title, command, arguments: [cursor] } };
}

function refusal(title: string, reason: string): CodeAction {
  return { title: inert(title), kind: ACTION_KIND, disabled: { reason: inert(reason) } };
}

/**
 * An edit is held back until the action is chosen when only the server can tell that it has gone stale: for a client
 * whose edits have no version, and for VS Code, which drops the version of a code action's edit.
 */
function edit(session: Session, title: string, change: Change): CodeAction {
  const { textDocument, workspace } = session.capabilities;
  const { resolveSupport, dataSupport } = textDocument?.codeAction ?? {};
  const resolves = dataSupport && resolveSupport?.properties.includes('edit');
  const checksVersion = workspace?.workspaceEdit?.documentChanges && !session.extension;
  const action = { title: inert(title), kind: ACTION_KIND, data: change };
  return resolves && !checksVersion ? action : { ...action, edit: editOf(session, change) };
}

/** For a client that takes only commands. */
function asCommand(action: CodeAction): Command {
  return action.command ?? { ...action, command: ServerCommand.apply, arguments: [action.data] };
}
