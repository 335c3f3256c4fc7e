import * as vscode from 'vscode';
import { inert } from '../../server/src/display';
import { ACTION_KIND, ClientCommand, ModelsRequest } from '../../server/src/protocol';
import type { Focus } from './focus';
import { pickPartner } from './partner';
import { cursorFrom } from './server';
import { isEnabled, updateSetting } from './settings';

const EXAMPLES = ['checksum.c', 'inventory.py', 'Statistics.java'];

export function registerCommands(focus: Focus, context: vscode.ExtensionContext): vscode.Disposable[] {
  return [
    vscode.commands.registerCommand(ClientCommand.toggle, () => updateSetting('enabled', !isEnabled())),
    vscode.commands.registerCommand(ClientCommand.pickModel, () => pickModel(focus)),
    vscode.commands.registerCommand(ClientCommand.addModel, () => pickModel(focus, true)),
    vscode.commands.registerCommand(ClientCommand.pickPartner, () => pickPartner(focus)),
    vscode.commands.registerCommand(ClientCommand.attackHere, attackHere),
    vscode.commands.registerCommand(ClientCommand.openExamples, () => openExamples(context)),
  ];
}

/** Opens the menu of code actions, with only ours in it. */
async function attackHere(argument?: unknown): Promise<void> {
  const cursor = cursorFrom(argument);
  if (!cursor) return;
  const { line, character } = cursor.position;
  const shown = [vscode.window.activeTextEditor, ...vscode.window.visibleTextEditors].find(
    (editor) => editor?.document.uri.toString() === cursor.uri,
  );
  await vscode.window.showTextDocument(vscode.Uri.parse(cursor.uri), {
    viewColumn: shown?.viewColumn,
    selection: new vscode.Range(line, character, line, character),
  });
  await vscode.commands.executeCommand('editor.action.codeAction', { kind: ACTION_KIND, apply: 'never' });
}

async function pickModel(focus: Focus, adding = false): Promise<void> {
  const uri = focus.current?.editor?.document.uri.toString();
  const choice = uri && (await focus.ask(ModelsRequest, { uri }, new vscode.CancellationTokenSource().token));
  if (!choice) {
    const advice = isEnabled() ? 'Open a Java, C or Python file' : 'Run "Misnomer: Hide or Show Everything"';
    return void vscode.window.showInformationMessage(`${advice} to pick a model.`);
  }
  const models = choice.available.map(({ id, name, description, caveats }) => ({
    id,
    label: `$(${id === choice.selected ? 'check' : 'blank'}) ${inert(name)}`,
    description: id === name ? undefined : inert(id),
    detail: inert([description, ...caveats].join(' ')),
  }));
  const browse = { id: undefined, label: '$(folder-opened) Add model…' };
  const picked = adding
    ? browse
    : await vscode.window.showQuickPick([...models, browse], { title: 'Misnomer: pick a model' });
  const id = picked && (picked.id ?? (await addModelFolder()));
  if (id) await updateSetting(`model.${choice.language}`, id);
}

async function addModelFolder(): Promise<string | undefined> {
  const options = {
    canSelectFolders: true,
    canSelectFiles: false,
    title: 'A Hugging Face ONNX folder, or one from misnomer import',
  };
  const folder = (await vscode.window.showOpenDialog(options))?.[0]?.fsPath;
  const known = vscode.workspace.getConfiguration('misnomer').get<string[]>('modelFolders', []);
  if (folder && !known.includes(folder)) await updateSetting('modelFolders', [...known, folder]);
  return folder;
}

/** Opens fresh copies, so that the examples can be attacked and saved without harm to the installed ones. */
async function openExamples({ extensionUri, globalStorageUri }: vscode.ExtensionContext): Promise<void> {
  const copies = vscode.Uri.file(vscode.Uri.joinPath(globalStorageUri, 'examples').fsPath);
  for (const name of EXAMPLES) {
    const copy = vscode.Uri.joinPath(copies, name);
    const original = await vscode.workspace.fs.readFile(vscode.Uri.joinPath(extensionUri, 'media', 'examples', name));
    await vscode.workspace.fs.writeFile(copy, original);
    await vscode.window.showTextDocument(copy, { preview: false });
  }
}
