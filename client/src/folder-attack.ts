import path from 'node:path';
import * as vscode from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import { formatScore, inert } from '../../server/src/display';
import { AttackFolderRequest, ClientCommand, type FolderResult, type FolderRun } from '../../server/src/protocol';

const SOURCES = [
  { label: 'Java', language: 'java', glob: '**/*.java' },
  { label: 'C', language: 'c', glob: '**/*.{c,h}' },
  { label: 'Python', language: 'python', glob: '**/*.py' },
] as const;

const VIEW = 'misnomer.results';
const DIFF_SCHEME = 'misnomer-result';

type Row = { uri: string; results: FolderResult[] } | FolderResult;

/** Runs an attack on a folder, and lists its results by file. */
export function registerFolderAttack(client: LanguageClient, context: vscode.ExtensionContext): vscode.Disposable[] {
  let run: FolderRun | undefined;
  let runs = 0;
  let running = false;
  const changed = new vscode.EventEmitter<undefined>();
  const view = vscode.window.createTreeView<Row>(VIEW, {
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getChildren: (row) => (row && 'results' in row ? row.results : filesOf(run?.results ?? [])),
      getTreeItem: (row) => ('results' in row ? fileItem(row.uri, row.results) : resultItem(row)),
    },
  });

  const attack = async (given?: vscode.Uri): Promise<unknown> => {
    if (running)
      return vscode.window.showInformationMessage('An attack is running. Click it in the status bar to cancel it.');
    const folder = given instanceof vscode.Uri ? given : await pickFolder();
    const language = folder && (await pickLanguage(folder));
    if (!folder || !language) return undefined;
    const out = vscode.Uri.joinPath(context.storageUri ?? context.globalStorageUri, 'attack').fsPath;
    running = true;
    const request = client.sendRequest(AttackFolderRequest, { folder: folder.fsPath, out, language });
    const finished = await request.finally(() => (running = false));
    if (!finished) return undefined;
    [run, runs] = [finished, runs + 1];
    view.description = finished.model;
    view.message = summaryOf(finished);
    changed.fire(undefined);
    await vscode.commands.executeCommand('setContext', 'misnomer.hasResults', true);
    return vscode.commands.executeCommand(`${VIEW}.focus`);
  };

  const showDiff = (result: FolderResult): unknown => {
    const side = (name: string): vscode.Uri =>
      vscode.Uri.parse(result.uri).with({
        scheme: DIFF_SCHEME,
        query: `${name} ${run?.results.indexOf(result)} ${runs}`,
      });
    return vscode.commands.executeCommand(
      'vscode.diff',
      side('original'),
      side('adversarial'),
      `${result.name}, attacked`,
    );
  };
  const provideTextDocumentContent = ({ query }: vscode.Uri): string | undefined => {
    const [side, index] = query.split(' ') as ['original' | 'adversarial', string];
    return run?.results[Number(index)]?.[side];
  };

  return [
    view,
    changed,
    vscode.workspace.registerTextDocumentContentProvider(DIFF_SCHEME, { provideTextDocumentContent }),
    vscode.commands.registerCommand(ClientCommand.attackFolder, attack),
    vscode.commands.registerCommand(ClientCommand.showResultDiff, showDiff),
    vscode.commands.registerCommand(ClientCommand.openReport, () => run && openReport(run.report)),
  ];
}

async function pickFolder(): Promise<vscode.Uri | undefined> {
  const roots = (vscode.workspace.workspaceFolders ?? []).map(({ name, uri }) => ({
    label: `$(root-folder) ${inert(name)}`,
    uri,
  }));
  const other = { label: '$(folder-opened) Another folder…', uri: undefined };
  const picked = await vscode.window.showQuickPick([...roots, other], { title: 'Misnomer: attack a folder' });
  const options = { canSelectFolders: true, canSelectFiles: false, openLabel: 'Attack' };
  return picked && (picked.uri ?? (await vscode.window.showOpenDialog(options))?.[0]);
}

async function pickLanguage(folder: vscode.Uri): Promise<(typeof SOURCES)[number]['language'] | undefined> {
  const found = await Promise.all(
    SOURCES.map(({ glob }) => vscode.workspace.findFiles(new vscode.RelativePattern(folder, glob), null, 1)),
  );
  const present = SOURCES.filter((_, at) => found[at]?.length);
  if (present.length === 0) void vscode.window.showInformationMessage('This folder has no Java, C or Python files.');
  if (present.length <= 1) return present[0]?.language;
  return (await vscode.window.showQuickPick(present, { title: 'Misnomer: which files?' }))?.language;
}

/** The report is one self-contained page, so it needs no access to files. */
async function openReport(file: string): Promise<void> {
  const page = await vscode.workspace.fs.readFile(vscode.Uri.file(file));
  const options = { enableScripts: true, enableFindWidget: true, localResourceRoots: [] };
  const panel = vscode.window.createWebviewPanel('misnomer.report', 'Attack Report', vscode.ViewColumn.Active, options);
  panel.webview.html = new TextDecoder().decode(page);
}

function summaryOf({ attempted, succeeded, controlSucceeded, skipped, results }: FolderRun): string {
  const cut = results.length < attempted ? ` The first ${results.length} are listed.` : '';
  return `One rename fooled the model on ${succeeded} of ${attempted} functions; a random name, on ${controlSucceeded}. Skipped: ${skipped}.${cut}`;
}

function filesOf(results: FolderResult[]): Row[] {
  const files = new Map<string, FolderResult[]>();
  for (const result of results) if (!files.get(result.uri)?.push(result)) files.set(result.uri, [result]);
  return [...files].map(([uri, results]) => ({ uri, results }));
}

function fileItem(uri: string, results: FolderResult[]): vscode.TreeItem {
  const resourceUri = vscode.Uri.parse(uri);
  return {
    resourceUri,
    label: path.basename(resourceUri.fsPath),
    iconPath: vscode.ThemeIcon.File,
    description: `${results.filter(({ status }) => status === 'succeeded').length} of ${results.length}`,
    collapsibleState: vscode.TreeItemCollapsibleState.Expanded,
  };
}

function resultItem({ uri, line, name, status, description, before, after }: FolderResult): vscode.TreeItem {
  const change = `${formatScore(before)} → ${formatScore(after)}`;
  const fooled = status === 'succeeded';
  const selection = new vscode.Range(line - 1, 0, line - 1, 0);
  return {
    label: name,
    description: change,
    tooltip: `${fooled ? 'Fooled' : 'Not fooled'}. ${description}\n${change}`,
    iconPath: fooled
      ? new vscode.ThemeIcon('target', new vscode.ThemeColor('misnomer.changed'))
      : new vscode.ThemeIcon('shield'),
    contextValue: 'result',
    command: { title: 'Go to the Function', command: 'vscode.open', arguments: [vscode.Uri.parse(uri), { selection }] },
  };
}
