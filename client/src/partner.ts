import * as vscode from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import { inert } from '../../server/src/display';
import { type Cursor, FunctionsRequest, ModelsRequest, ServerCommand } from '../../server/src/protocol';
import { currentEditor } from './editor';
import { isSupported } from './languages';
import { isHidden } from './models';
import { updateSetting } from './settings';

type Choice = vscode.QuickPickItem & { cursor?: Cursor };

/** Asks for a method of any file in the same language, and shows a clone model's verdict on it and each other method. */
export async function pickPartner(client: LanguageClient): Promise<void> {
  if (isHidden()) return;
  const active = currentEditor()?.document;
  const models = active && (await client.sendRequest(ModelsRequest, { uri: active.uri.toString() }));
  const cloners = models?.available.filter(({ task }) => task === 'clone') ?? [];
  if (!active || !models || cloners.length === 0) {
    return void vscode.window.showInformationMessage('Open a Java file to compare its methods.');
  }
  const methodsOf = async ({ uri, version }: vscode.TextDocument): Promise<Choice[]> =>
    (await client.sendRequest(FunctionsRequest, { uri: uri.toString(), language: models.language })).map(
      ({ name, position }) => ({
        label: `$(symbol-method) ${inert(name)}`,
        description: inert(`${vscode.workspace.asRelativePath(uri)}:${position.line + 1}`),
        cursor: { uri: uri.toString(), version, position },
      }),
    );
  const options = { title: 'Misnomer: compare every method with…', matchOnDescription: true };
  const open = new Set([active, ...vscode.workspace.textDocuments.filter(isSupported)]);
  const choices = (await Promise.all([...open].map(methodsOf))).flat();
  let picked = await vscode.window.showQuickPick<Choice>(
    [...choices, { label: '$(file) A method of another file…' }],
    options,
  );
  if (picked && !picked.cursor) {
    const [file] = (await vscode.window.showOpenDialog({ title: 'The file with the other method' })) ?? [];
    if (!file) return;
    const { document } = await vscode.window.showTextDocument(file, {
      viewColumn: vscode.ViewColumn.Beside,
      preserveFocus: true,
    });
    const methods = await methodsOf(document);
    if (methods.length === 0) {
      const name = vscode.workspace.asRelativePath(file);
      return void vscode.window.showInformationMessage(
        inert(`${name} has no method in the same language to compare with.`),
      );
    }
    picked = await vscode.window.showQuickPick(methods, options);
  }
  if (!picked) return;
  await vscode.commands.executeCommand(ServerCommand.setPartner, picked.cursor);
  if (!cloners.some(({ id }) => id === models.selected))
    await updateSetting(`model.${models.language}`, cloners[0]!.id);
}
