import * as vscode from 'vscode';
import type { Cursor } from '../../server/src/protocol';
import { isSupported } from './languages';

let last: vscode.TextEditor | undefined;

/** The editor that the user is working on. A look at the walkthrough, a diff or the output channel doesn't change it. */
export function currentEditor(): vscode.TextEditor | undefined {
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  const inOrder = [activeTextEditor, visibleTextEditors.find((editor) => editor === last), ...visibleTextEditors];
  return (last = inOrder.find((editor) => editor && isSupported(editor.document)));
}

export function cursorOf({ document, selection }: vscode.TextEditor): Cursor {
  const { line, character } = selection.active;
  return { uri: document.uri.toString(), version: document.version, position: { line, character } };
}

export function isCurrent({ uri, position }: Cursor): boolean {
  const editor = currentEditor();
  const isThere = editor?.selection.active.isEqual(new vscode.Position(position.line, position.character));
  return isThere === true && editor?.document.uri.toString() === uri;
}

/** A link or an action gives a cursor. The palette gives nothing, and a menu gives a URI: both mean the editor's. */
export function cursorFrom(argument?: unknown): Cursor | undefined {
  if (typeof argument === 'object' && argument !== null && 'position' in argument) return argument as Cursor;
  const editor = vscode.window.activeTextEditor ?? currentEditor();
  if (!editor)
    void vscode.window.showInformationMessage('Open a Java, C or Python file, and put the cursor in a function.');
  return editor && cursorOf(editor);
}

/** Shows a place in the editor that has its document, if one is in view. */
export function reveal(
  uri: string,
  selection: vscode.Range,
  options?: vscode.TextDocumentShowOptions,
): Thenable<unknown> {
  const shown = [vscode.window.activeTextEditor, ...vscode.window.visibleTextEditors].find(
    (editor) => editor?.document.uri.toString() === uri,
  );
  return vscode.window.showTextDocument(vscode.Uri.parse(uri), {
    viewColumn: shown?.viewColumn,
    selection,
    ...options,
  });
}
