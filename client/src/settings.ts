import * as vscode from 'vscode';
import { LANGUAGES } from './languages';

/** The groups of settings that name a model for each language. */
export const MODEL_SETTINGS = ['model', 'compareWith'] as const;

export function isEnabled(): boolean {
  return vscode.workspace.getConfiguration('misnomer').get('enabled', true);
}

/**
 * A setting that chooses what runs. VS Code holds one back from an untrusted workspace only under its exact key, and
 * lets `"misnomer.model": {"java": …}` through, so the user's own value is picked out here.
 */
export function trustedSetting<T>(key: string): T | undefined {
  const settings = vscode.workspace.getConfiguration('misnomer');
  const { globalValue, defaultValue } = settings.inspect<T>(key) ?? {};
  return vscode.workspace.isTrusted ? settings.get<T>(key) : (globalValue ?? defaultValue);
}

/** The `misnomer` section, as the server may have it. */
export function settingsForServer(): unknown {
  const section = vscode.workspace.getConfiguration().get<object>('misnomer');
  if (vscode.workspace.isTrusted) return section;
  const models = (group: string): object =>
    Object.fromEntries(LANGUAGES.map(({ id }) => [id, trustedSetting(`${group}.${id}`)]));
  const groups = Object.fromEntries(MODEL_SETTINGS.map((group) => [group, models(group)]));
  return { ...section, ...groups, modelFolders: trustedSetting('modelFolders') };
}

/** Writes a setting where it takes effect: in the workspace if that sets it and may, and otherwise for the user. */
export async function updateSetting(key: string, value: unknown): Promise<void> {
  const settings = vscode.workspace.getConfiguration('misnomer');
  const honoured = vscode.workspace.isTrusted || key === 'enabled';
  const inWorkspace = honoured && settings.inspect(key)?.workspaceValue !== undefined;
  await settings.update(key, value, vscode.ConfigurationTarget[inWorkspace ? 'Workspace' : 'Global']);
}

/** Takes a model out of a setting, for the user and for the workspace. */
export async function removeFromSetting(key: string, id: string): Promise<void> {
  const settings = vscode.workspace.getConfiguration('misnomer');
  const { globalValue, workspaceValue } = settings.inspect<unknown>(key) ?? {};
  for (const [value, target] of [
    [globalValue, vscode.ConfigurationTarget.Global],
    [workspaceValue, vscode.ConfigurationTarget.Workspace],
  ] as const) {
    const rest = [value].flat().filter((it) => it !== id);
    if (rest.length < [value].flat().length) await settings.update(key, rest.length > 0 ? rest : undefined, target);
  }
}
