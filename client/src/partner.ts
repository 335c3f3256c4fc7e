import * as vscode from 'vscode';
import { inert } from '../../server/src/display';
import { type Cursor, FunctionsRequest, ModelsRequest, ServerCommand } from '../../server/src/protocol';
import { type Focus, isSupported } from './focus';
import { updateSetting } from './settings';

type Choice = vscode.QuickPickItem & { cursor?: Cursor };

/** Asks for a method of any file, and shows a clone model's verdict on it and each other method. */
export async function pickPartner(focus: Focus): Promise<void> {
  const { token } = new vscode.CancellationTokenSource();
  const active = focus.current?.editor?.document;
  const models = active && (await focus.ask(ModelsRequest, { uri: active.uri.toString() }, token));
  const cloners = models?.available.filter(({ task }) => task === 'clone') ?? [];
  if (!active || !models || cloners.length === 0) {
    return void vscode.window.showInformationMessage('Open a Java file to compare its methods.');
  }
  const methodsOf = async ({ uri }: vscode.TextDocument): Promise<Choice[]> =>
    ((await focus.ask(FunctionsRequest, { uri: uri.toString() }, token)) ?? []).map(({ name, position }) => ({
      label: `$(symbol-method) ${inert(name)}`,
      description: inert(`${vscode.workspace.asRelativePath(uri)}:${position.line + 1}`),
      cursor: { uri: uri.toString(), position },
    }));
  const options = { title: 'Misnomer: compare every method with…', matchOnDescription: true };
  const open = vscode.workspace.textDocuments.filter((it) => it.languageId === active.languageId && isSupported(it));
  const choices = (await Promise.all([...new Set([active, ...open])].map(methodsOf))).flat();
  let picked = await vscode.window.showQuickPick<Choice>(
    [...choices, { label: '$(file) A method of another file…' }],
    options,
  );
  if (picked && !picked.cursor) {
    const [file] = (await vscode.window.showOpenDialog({ title: 'The file with the other method' })) ?? [];
    if (!file) return;
    await vscode.window.showTextDocument(file, { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true });
    picked = await vscode.window.showQuickPick(await methodsOf(await vscode.workspace.openTextDocument(file)), options);
  }
  if (!picked) return;
  await vscode.commands.executeCommand(ServerCommand.setPartner, picked.cursor);
  if (!cloners.some(({ id }) => id === models.selected))
    await updateSetting(`model.${models.language}`, cloners[0]!.id);
}
