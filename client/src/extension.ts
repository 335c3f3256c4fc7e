import type * as vscode from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import { registerCommands } from './commands';
import { registerDecorations } from './decorations';
import { Diffs } from './diffs';
import { Focus } from './focus';
import { registerFolderAttack, restoreFolderAttack } from './folder-attack';
import { FolderResults } from './folder-results';
import { Panel } from './panel/provider';
import { createClient } from './server';
import { registerStatus, WorkIndicator } from './status';

let client: LanguageClient | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const work = new WorkIndicator();
  client = createClient(context, work);
  const focus = new Focus(client);
  const diffs = new Diffs(client);
  const results = new FolderResults(client, diffs);
  context.subscriptions.push(
    work,
    focus,
    diffs,
    results,
    new Panel(client, focus, context.extensionUri),
    ...registerDecorations(client, focus),
    ...registerStatus(focus),
    ...registerCommands(client, context),
    registerFolderAttack(client, context, results),
  );
  await client.start();
  restoreFolderAttack(client, context, results).catch((error: unknown) =>
    client?.error("The last folder attack's results can't be read.", error, false),
  );
}

export async function deactivate(): Promise<void> {
  await client?.dispose();
}
