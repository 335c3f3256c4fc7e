import * as vscode from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import { ClientCommand } from '../../server/src/protocol';
import { attackHere } from './at-cursor';
import { openExamples } from './examples';
import { addModel, pickModel, removeModel } from './models';
import { pickPartner } from './partner';
import { isEnabled, updateSetting } from './settings';

export function registerCommands(client: LanguageClient, context: vscode.ExtensionContext): vscode.Disposable[] {
  const commands: Record<string, (argument?: unknown) => unknown> = {
    [ClientCommand.toggle]: () => updateSetting('enabled', !isEnabled()),
    [ClientCommand.pickModel]: (language) => pickModel(client, language),
    [ClientCommand.addModel]: () => addModel(client),
    [ClientCommand.removeModel]: () => removeModel(client),
    [ClientCommand.pickPartner]: () => pickPartner(client),
    [ClientCommand.attackHere]: (cursor) => attackHere(client, cursor),
    [ClientCommand.openExamples]: (name) => openExamples(context, name),
  };
  return Object.entries(commands).map(([command, run]) => vscode.commands.registerCommand(command, run));
}
