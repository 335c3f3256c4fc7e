import * as vscode from 'vscode';
import { LanguageClient, RevealOutputChannelOn, TransportKind } from 'vscode-languageclient/node';
import {
  ClientCommand,
  type Cursor,
  type InitializationOptions,
  ModelsRequest,
  ServerCommand,
} from '../../server/src/protocol';
import type { WorkIndicator } from './status';

/** VS Code calls a .h file C++. */
export const SELECTOR = [
  ...['java', 'c', 'python'].flatMap((language) => ['file', 'untitled'].map((scheme) => ({ language, scheme }))),
  { language: 'cpp', scheme: 'file', pattern: '**/*.h' },
];

/** The only commands that a link in one of our hovers can run. Each acts on the function at a cursor. */
const AT_CURSOR: string[] = [
  ClientCommand.attackHere,
  ServerCommand.makePredict,
  ServerCommand.explain,
  ServerCommand.setPartner,
  ServerCommand.pinBaseline,
  ServerCommand.resetBaseline,
  ServerCommand.revertToBaseline,
];

export function createClient(context: vscode.ExtensionContext, work: WorkIndicator): LanguageClient {
  const server = { module: context.asAbsolutePath('dist/cli.js'), args: ['lsp'], transport: TransportKind.stdio };
  const client: LanguageClient = new LanguageClient('misnomer', 'Misnomer', server, {
    documentSelector: SELECTOR,
    initializationOptions: (): InitializationOptions => ({
      extension: true,
      settings: vscode.workspace.getConfiguration().get('misnomer'),
    }),
    synchronize: { configurationSection: 'misnomer' },
    markdown: { isTrusted: { enabledCommands: AT_CURSOR } },
    revealOutputChannelOn: RevealOutputChannelOn.Never,
    middleware: {
      // VS Code shows one provider's word highlights, and the language's own extension knows more names than ours.
      provideDocumentHighlights: () => null,
      handleWorkDoneProgress(token, value, next) {
        work.show(token, value);
        if (value.kind === 'end') next(token, value);
      },
      async executeCommand(command, given: unknown[], next): Promise<unknown> {
        if (!AT_CURSOR.includes(command)) return next(command, given);
        const cursor = cursorFrom(given[0]);
        if (!cursor) return undefined;
        if (command === ServerCommand.explain)
          await vscode.commands.executeCommand('misnomer.panel.focus', { preserveFocus: true });
        if (command !== ServerCommand.makePredict) return next(command, [cursor]);
        const target = await askForTarget(client, cursor);
        return target ? next(command, [{ ...cursor, target }]) : undefined;
      },
    },
  });
  client.onDidChangeState(() => work.clear());
  return client;
}

/** A link or an action gives a cursor. The palette gives nothing, and a menu gives a URI: both mean the editor's. */
export function cursorFrom(argument?: unknown): Cursor | undefined {
  if (typeof argument === 'object' && argument !== null && 'position' in argument) return argument as Cursor;
  const editor = vscode.window.activeTextEditor;
  return editor && cursorOf(editor);
}

export function cursorOf({ document, selection }: vscode.TextEditor): Cursor {
  const { line, character } = selection.active;
  return { uri: document.uri.toString(), version: document.version, position: { line, character } };
}

async function askForTarget(client: LanguageClient, { uri }: Cursor): Promise<string | undefined> {
  const choice = await client.sendRequest(ModelsRequest, { uri });
  const labels = choice?.available.find(({ id }) => id === choice.selected)?.labels;
  const title = 'Make the model predict…';
  if (labels) return vscode.window.showQuickPick(labels, { title });
  return vscode.window.showInputBox({
    title,
    prompt: 'The words that the model should give for this function.',
    placeHolder: 'readConfig',
  });
}
