import * as vscode from 'vscode';

export function isEnabled(): boolean {
  return vscode.workspace.getConfiguration('misnomer').get('enabled', true);
}

/** Writes a setting where it takes effect: in the workspace if that sets it and may, and otherwise for the user. */
export async function updateSetting(key: string, value: unknown): Promise<void> {
  const settings = vscode.workspace.getConfiguration('misnomer');
  const honoured = vscode.workspace.isTrusted || key === 'enabled';
  const inWorkspace = honoured && settings.inspect(key)?.workspaceValue !== undefined;
  await settings.update(key, value, vscode.ConfigurationTarget[inWorkspace ? 'Workspace' : 'Global']);
}
