import * as vscode from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import { inert } from '../../server/src/display';
import { CheckModelRequest, type ModelChoice, ModelsRequest, OwnModelsRequest } from '../../server/src/protocol';
import { currentEditor } from './editor';
import { type LanguageId, LANGUAGES } from './languages';
import { isEnabled, MODEL_SETTINGS, removeFromSetting, trustedSetting, updateSetting } from './settings';

type Item = vscode.QuickPickItem & { run?: () => Promise<void> };

/** For the language that is given, or else the editor's, or else one that the user picks. */
export async function pickModel(client: LanguageClient, given?: unknown): Promise<void> {
  const choice = await choiceFor(client, LANGUAGES.find(({ id }) => id === given)?.id);
  if (!choice) return;
  const models = choice.available.map(({ id, name, description, caveats }) => ({
    label: `$(${id === choice.selected ? 'check' : 'blank'}) ${inert(name)}`,
    description: id === name ? undefined : inert(id),
    detail: inert([description, ...caveats].join(' ')),
    run: () => updateSetting(`model.${choice.language}`, id),
  }));
  const hasOwn = (await client.sendRequest(OwnModelsRequest)).length > 0;
  const items: Item[] = [
    ...models,
    { label: '', kind: vscode.QuickPickItemKind.Separator },
    { label: '$(folder-opened) Add a model…', run: () => addModel(client, choice.language) },
    ...(hasOwn ? [{ label: '$(trash) Remove a model…', run: () => removeModel(client) }] : []),
  ];
  const title = `Misnomer: pick a model for ${LANGUAGES.find(({ id }) => id === choice.language)!.label}`;
  await (await vscode.window.showQuickPick(items, { title, matchOnDescription: true }))?.run?.();
}

/** Nothing is saved unless the folder's model loads. */
export async function addModel(client: LanguageClient, language?: LanguageId): Promise<void> {
  const title = 'A Hugging Face ONNX folder, or one from misnomer import';
  const [picked] = (await vscode.window.showOpenDialog({ canSelectFolders: true, canSelectFiles: false, title })) ?? [];
  if (!picked) return;
  const progress = { location: vscode.ProgressLocation.Notification, title: 'Loading the model…' };
  const model = await vscode.window.withProgress(progress, () =>
    client.sendRequest(CheckModelRequest, { folder: picked.fsPath }),
  );
  if ('problem' in model) return void vscode.window.showErrorMessage(inert(`No model was added. ${model.problem}`));

  const known = [trustedSetting<string[]>('modelFolders') ?? []].flat();
  if (!known.includes(model.id)) await updateSetting('modelFolders', [...known, model.id]);
  const reads = model.language ?? language ?? (await choiceFor(client))?.language;
  if (!reads) return;
  await updateSetting(`model.${reads}`, model.id);
  const { label } = LANGUAGES.find(({ id }) => id === reads)!;
  void vscode.window.showInformationMessage(inert(`${model.name} is now the model for ${label}.`));
}

/** Takes a folder out of the settings. Its files stay. */
export async function removeModel(client: LanguageClient): Promise<void> {
  const items = (await client.sendRequest(OwnModelsRequest)).map((model) =>
    'problem' in model
      ? { id: model.id, label: `$(warning) ${inert(model.id)}`, detail: inert(model.problem) }
      : { id: model.id, label: inert(model.name), description: inert(model.id) },
  );
  if (items.length === 0) return void vscode.window.showInformationMessage('You have added no model.');
  const picked = await vscode.window.showQuickPick(items, {
    title: 'Misnomer: remove a model (its files stay)',
    matchOnDescription: true,
  });
  if (!picked) return;
  const keys = MODEL_SETTINGS.flatMap((group) => LANGUAGES.map(({ id }) => `${group}.${id}`));
  for (const key of [...keys, 'modelFolders']) await removeFromSetting(key, picked.id);
}

/** Tells the user if Misnomer is hidden. */
export function isHidden(): boolean {
  const show = 'Show Everything';
  if (isEnabled()) return false;
  void vscode.window
    .showInformationMessage('Misnomer is hidden.', show)
    .then((chosen) => chosen && updateSetting('enabled', true));
  return true;
}

async function choiceFor(client: LanguageClient, given?: LanguageId): Promise<ModelChoice | null> {
  if (isHidden()) return null;
  const uri = given ? undefined : currentEditor()?.document.uri.toString();
  if (uri) return client.sendRequest(ModelsRequest, { uri });
  const language =
    given ?? (await vscode.window.showQuickPick(LANGUAGES, { title: 'Misnomer: for which language?' }))?.id;
  return language ? client.sendRequest(ModelsRequest, { language }) : null;
}
