import { createHash } from 'node:crypto';
import path from 'node:path';
import * as vscode from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import { inert } from '../../server/src/display';
import { AttackFolderRequest, ClientCommand, FolderRunRequest } from '../../server/src/protocol';
import type { FolderResults } from './folder-results';
import { type LanguageId, LANGUAGES } from './languages';
import { isHidden } from './models';
import { storageOf } from './server';

/** The key of the workspace's state that says where the results in view are. */
const LAST_RUN = 'lastFolderAttack';

export function registerFolderAttack(
  client: LanguageClient,
  context: vscode.ExtensionContext,
  results: FolderResults,
): vscode.Disposable {
  let running = false;
  return vscode.commands.registerCommand(ClientCommand.attackFolder, async (given?: unknown): Promise<void> => {
    if (isHidden()) return;
    if (running)
      return void vscode.window.showInformationMessage(
        'An attack is running. Click it in the status bar to cancel it.',
      );
    const folder = given instanceof vscode.Uri ? given : await pickFolder();
    const language = folder && (await pickLanguage(folder));
    if (!folder || !language || running) return;
    // Each folder has its own place, so that an attack on another doesn't discard an unfinished one.
    const name = createHash('sha256').update(`${language} ${folder.fsPath}`).digest('hex').slice(0, 16);
    const out = path.join(storageOf(context), 'attacks', name);
    running = true;
    const run = await client
      .sendRequest(AttackFolderRequest, { folder: folder.fsPath, out, language })
      .finally(() => (running = false));
    if (!run) return;
    await context.workspaceState.update(LAST_RUN, out);
    await results.show(run);
    await results.focus();
  });
}

/** Lists the results that were in view before the window was reloaded. */
export async function restoreFolderAttack(
  client: LanguageClient,
  context: vscode.ExtensionContext,
  results: FolderResults,
): Promise<void> {
  const out = context.workspaceState.get<string>(LAST_RUN);
  const run = out === undefined ? null : await client.sendRequest(FolderRunRequest, { out });
  if (run) await results.show(run);
}

async function pickFolder(): Promise<vscode.Uri | undefined> {
  const roots = (vscode.workspace.workspaceFolders ?? []).map(({ name, uri }) => ({
    label: `$(root-folder) ${inert(name)}`,
    uri,
  }));
  const other = { label: '$(folder-opened) Another folder…', uri: undefined };
  const picked = await vscode.window.showQuickPick([...roots, other], { title: 'Misnomer: attack a folder' });
  const options = { canSelectFolders: true, canSelectFiles: false, openLabel: 'Attack' };
  return picked && (picked.uri ?? (await vscode.window.showOpenDialog(options))?.[0]);
}

async function pickLanguage(folder: vscode.Uri): Promise<LanguageId | undefined> {
  const found = await Promise.all(
    LANGUAGES.map(({ glob }) => vscode.workspace.findFiles(new vscode.RelativePattern(folder, glob), null, 1)),
  );
  const present = LANGUAGES.filter((_, at) => found[at]?.length);
  if (present.length === 0) void vscode.window.showInformationMessage('This folder has no Java, C or Python files.');
  if (present.length <= 1) return present[0]?.id;
  return (await vscode.window.showQuickPick(present, { title: 'Misnomer: which files?' }))?.id;
}
