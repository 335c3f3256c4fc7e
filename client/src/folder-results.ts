import path from 'node:path';
import * as vscode from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import { formatScore, inert } from '../../server/src/display';
import { ClientCommand, type FolderResult, type FolderRun, LocateRequest } from '../../server/src/protocol';
import type { Diffs } from './diffs';
import { reveal } from './editor';

const VIEW = 'misnomer.results';

type Row = { uri: string; results: FolderResult[] } | FolderResult;

/** Lists a folder attack's results by file. */
export class FolderResults implements vscode.Disposable {
  private run: FolderRun | undefined;
  private readonly changed = new vscode.EventEmitter<undefined>();
  private readonly view: vscode.TreeView<Row>;
  private readonly commands: vscode.Disposable[];

  constructor(
    private readonly client: LanguageClient,
    diffs: Diffs,
  ) {
    this.view = vscode.window.createTreeView<Row>(VIEW, {
      treeDataProvider: {
        onDidChangeTreeData: this.changed.event,
        getChildren: (row) => (row && 'results' in row ? row.results : filesOf(this.run?.results ?? [])),
        getTreeItem: (row) => ('results' in row ? fileItem(row.uri, row.results) : resultItem(row)),
      },
    });
    this.commands = [
      vscode.commands.registerCommand(ClientCommand.showResult, (result: FolderResult) => this.goTo(result)),
      vscode.commands.registerCommand(
        ClientCommand.showResultDiff,
        ({ uri, name, original, adversarial }: FolderResult) =>
          diffs.show(uri, `${name}, attacked`, original, adversarial),
      ),
      vscode.commands.registerCommand(ClientCommand.openReport, () => this.run && openReport(this.run.report)),
    ];
  }

  async show(run: FolderRun): Promise<void> {
    this.run = run;
    this.view.description = run.model;
    this.view.message = summaryOf(run);
    this.changed.fire(undefined);
    await vscode.commands.executeCommand('setContext', 'misnomer.hasResults', true);
  }

  focus(): Thenable<unknown> {
    return vscode.commands.executeCommand(`${VIEW}.focus`);
  }

  dispose(): void {
    vscode.Disposable.from(this.view, this.changed, ...this.commands).dispose();
  }

  /** The file may have changed since the attack, so the function is looked for and its line is only a clue. */
  private async goTo({ uri, line, name, original }: FolderResult): Promise<void> {
    const file = vscode.Uri.parse(uri);
    const isThere = await vscode.window.showTextDocument(file, { preserveFocus: true }).then(Boolean, () => false);
    const range = isThere ? await this.client.sendRequest(LocateRequest, { uri, line, name, original }) : null;
    if (range) await reveal(uri, this.client.protocol2CodeConverter.asRange(range), { preserveFocus: true });
    else void vscode.window.showInformationMessage(inert(`${name} is no longer in ${path.basename(file.fsPath)}.`));
  }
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

function resultItem(result: FolderResult): vscode.TreeItem {
  const { name, status, description, before, after } = result;
  const change = `${formatScore(before)} → ${formatScore(after)}`;
  const fooled = status === 'succeeded';
  return {
    label: name,
    // A side bar has room for one answer.
    description: `→ ${formatScore(after)}`,
    accessibilityInformation: { label: `${name}: ${fooled ? 'fooled' : 'not fooled'}, ${change}` },
    tooltip: `${fooled ? 'Fooled' : 'Not fooled'}. ${description}\n${change}`,
    iconPath: fooled
      ? new vscode.ThemeIcon('target', new vscode.ThemeColor('misnomer.changed'))
      : new vscode.ThemeIcon('shield'),
    contextValue: 'result',
    command: { title: 'Go to the Function', command: ClientCommand.showResult, arguments: [result] },
  };
}
