// The commands that act on the function at a cursor, and what VS Code adds to them: prompts, lists and the panel.
import * as vscode from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import { FLIP, formatScore, inert } from '../../server/src/display';
import {
  ACTION_KIND,
  ClientCommand,
  type Cursor,
  ModelsRequest,
  ObstacleRequest,
  ServerCommand,
  type Suggestion,
} from '../../server/src/protocol';
import { cursorFrom, isCurrent, reveal } from './editor';

/** These are also the only commands that a link in one of our hovers can run. */
export const AT_CURSOR: string[] = [
  ClientCommand.attackHere,
  ServerCommand.allEdits,
  ServerCommand.makePredict,
  ServerCommand.explain,
  ServerCommand.setPartner,
  ServerCommand.pinBaseline,
  ServerCommand.resetBaseline,
  ServerCommand.revertToBaseline,
];

/** `send` runs the server's side of the command. */
export async function runAtCursor(
  client: LanguageClient,
  command: string,
  argument: unknown,
  send: (cursor: Cursor & { target?: string }) => unknown,
): Promise<unknown> {
  const cursor = cursorFrom(argument);
  if (!cursor) return undefined;
  switch (command) {
    case ServerCommand.explain:
      if (await isBlocked(client, cursor)) return undefined;
      // The panel shows the function that has the cursor, and a hint's link can be another's.
      if (!isCurrent(cursor)) await moveInto(cursor);
      await vscode.commands.executeCommand('misnomer.panel.focus', { preserveFocus: true });
      return send(cursor);
    case ServerCommand.makePredict: {
      const target = (await isBlocked(client, cursor)) ? undefined : await askForTarget(client, cursor);
      return target ? send({ ...cursor, target }) : undefined;
    }
    case ServerCommand.allEdits:
      return chooseEdit((await send(cursor)) as Suggestion[] | null);
    default:
      return send(cursor);
  }
}

/** Opens the menu of code actions, with only ours in it. */
export async function attackHere(client: LanguageClient, argument?: unknown): Promise<void> {
  const cursor = cursorFrom(argument);
  if (!cursor || (await isBlocked(client, cursor))) return;
  await moveInto(cursor);
  await vscode.commands.executeCommand('editor.action.codeAction', { kind: ACTION_KIND, apply: 'never' });
}

function moveInto({ uri, position: { line, character } }: Cursor): Thenable<unknown> {
  return reveal(uri, new vscode.Range(line, character, line, character));
}

/** Tells the user why, if nothing can be done at the cursor. */
async function isBlocked(client: LanguageClient, cursor: Cursor): Promise<boolean> {
  const obstacle = await client.sendRequest(ObstacleRequest, cursor);
  if (obstacle) void vscode.window.showInformationMessage(inert(obstacle));
  return obstacle !== null;
}

async function askForTarget(client: LanguageClient, { uri }: Cursor): Promise<string | undefined> {
  const choice = await client.sendRequest(ModelsRequest, { uri });
  const labels = choice?.available.find(({ id }) => id === choice.selected)?.labels;
  const title = 'Make the model predict…';
  if (labels) {
    const items = labels.map((target) => ({ label: inert(target), target }));
    return (await vscode.window.showQuickPick(items, { title }))?.target;
  }
  return vscode.window.showInputBox({
    title,
    prompt: 'The name that the model should give this function.',
    placeHolder: 'readConfig',
  });
}

async function chooseEdit(edits: Suggestion[] | null): Promise<void> {
  const items = edits?.map(({ summary, notes, prediction, succeeds, change }) => ({
    label: inert(`${succeeds ? `${FLIP} ` : ''}${summary}`),
    description: inert([`→ ${formatScore(prediction)}`, ...notes].join(' · ')),
    change,
  }));
  const picked =
    items && (await vscode.window.showQuickPick(items, { title: 'Misnomer: apply an edit', matchOnDescription: true }));
  if (picked) await vscode.commands.executeCommand(ServerCommand.apply, picked.change);
}
