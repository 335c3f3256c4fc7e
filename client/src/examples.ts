import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { currentEditor } from './editor';

/** Each opens with the cursor on a variable that is worth attacking. The last one stays in front. */
const EXAMPLES = [
  { name: 'checksum.c', variable: 'len = ' },
  { name: 'inventory.py', variable: 'config = ' },
  { name: 'Statistics.java', variable: 'sum = ' },
];

/** Opens the user's own copies of the examples, or of the one named. A copy that exists is never written over. */
export async function openExamples(
  { extensionUri, globalStorageUri }: vscode.ExtensionContext,
  only?: unknown,
): Promise<void> {
  const copies = vscode.Uri.file(vscode.Uri.joinPath(globalStorageUri, 'examples').fsPath);
  // The walkthrough has to stay in view, for its next step.
  const inPage = !vscode.window.activeTextEditor && vscode.window.tabGroups.activeTabGroup.activeTab;
  let viewColumn = inPage ? (currentEditor()?.viewColumn ?? vscode.ViewColumn.Beside) : vscode.ViewColumn.Active;
  const named = EXAMPLES.filter(({ name }) => name === only);
  for (const { name, variable } of named.length > 0 ? named : EXAMPLES) {
    const copy = vscode.Uri.joinPath(copies, name);
    if (!existsSync(copy.fsPath)) {
      const original = vscode.Uri.joinPath(extensionUri, 'media', 'examples', name);
      await vscode.workspace.fs.writeFile(copy, await vscode.workspace.fs.readFile(original));
    }
    const editor = await vscode.window.showTextDocument(copy, { viewColumn, preview: false });
    const at = editor.document.positionAt(Math.max(0, editor.document.getText().indexOf(variable)));
    editor.selection = new vscode.Selection(at, at);
    viewColumn = editor.viewColumn ?? viewColumn;
  }
}
