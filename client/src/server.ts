import * as vscode from 'vscode';
import {
  DidChangeConfigurationNotification,
  LanguageClient,
  RevealOutputChannelOn,
  TransportKind,
} from 'vscode-languageclient/node';
import type { InitializationOptions } from '../../server/src/protocol';
import { AT_CURSOR, runAtCursor } from './at-cursor';
import { SELECTOR } from './languages';
import { settingsForServer } from './settings';
import type { WorkIndicator } from './status';

/** Where Misnomer keeps baselines and the results of attacks. */
export function storageOf({ storageUri, globalStorageUri }: vscode.ExtensionContext): string {
  return (storageUri ?? globalStorageUri).fsPath;
}

export function createClient(context: vscode.ExtensionContext, work: WorkIndicator): LanguageClient {
  const server = {
    module: context.asAbsolutePath('dist/cli.js'),
    args: ['lsp'],
    transport: TransportKind.stdio,
    // Not the workspace: Windows looks for a missing DLL in the working folder.
    options: { cwd: context.extensionPath },
  };
  const client: LanguageClient = new LanguageClient('misnomer', 'Misnomer', server, {
    documentSelector: SELECTOR,
    initializationOptions: (): InitializationOptions => ({
      extension: true,
      settings: settingsForServer(),
      storage: storageOf(context),
    }),
    markdown: { isTrusted: { enabledCommands: AT_CURSOR } },
    revealOutputChannelOn: RevealOutputChannelOn.Never,
    middleware: {
      workspace: { configuration: ({ items }) => items.map(settingsForServer) },
      // VS Code shows one provider's word highlights, and the language's own extension knows more names than ours.
      provideDocumentHighlights: () => null,
      handleWorkDoneProgress(token, value, next) {
        work.show(token, value);
        if (value.kind === 'end') next(token, value);
      },
      executeCommand: (command, given: unknown[], next): unknown =>
        AT_CURSOR.includes(command)
          ? runAtCursor(client, command, given[0], (cursor) => next(command, [cursor]))
          : next(command, given),
    },
  });
  client.onDidChangeState(() => work.clear());
  context.subscriptions.push(
    vscode.workspace.onDidGrantWorkspaceTrust(() =>
      client.sendNotification(DidChangeConfigurationNotification.type, { settings: null }),
    ),
  );
  return client;
}
