import * as vscode from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import { registerCommands } from './commands';
import { registerDecorations } from './decorations';
import { Focus } from './focus';
import { registerFolderAttack } from './folder-attack';
import { Panel } from './panel/provider';
import { createClient } from './server';
import { registerStatus, WorkIndicator } from './status';

let client: LanguageClient | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const work = new WorkIndicator();
  client = createClient(context, work);
  const focus = new Focus(client);
  context.subscriptions.push(
    work,
    focus,
    new Panel(client, focus, context.extensionUri),
    ...registerDecorations(client, focus),
    ...registerStatus(focus),
    ...registerCommands(focus, context),
    ...registerFolderAttack(client, context),
  );
  await client.start();
}

export async function deactivate(): Promise<void> {
  await client?.dispose();
}
