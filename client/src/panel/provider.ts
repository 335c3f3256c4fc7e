import * as vscode from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import {
  AuditRequest,
  ClientCommand,
  CloudRequest,
  type Cursor,
  GenerateRequest,
  type ModelChoice,
  type PanelMessage,
  type PanelState,
  ReportRequest,
  ServerCommand,
  SuggestRequest,
} from '../../../server/src/protocol';
import type { Focus, Moment } from '../focus';
import { cursorOf } from '../server';
import { isEnabled, updateSetting } from '../settings';

/** A search starts once the user has stayed this long in one version of one function. */
const SEARCH_AFTER_MS = 350;

/** Feeds the side panel. While that is closed, nothing is computed for it. */
export class Panel implements vscode.WebviewViewProvider, vscode.Disposable {
  private view: vscode.WebviewView | undefined;
  private models: ModelChoice | null = null;
  /** The model whose vocabulary the panel has been sent. */
  private plotted: string | undefined;
  /** The function, in one version, that the suggestions are for. */
  private subject: Cursor | undefined;
  /** The last audit, which holds for as long as its model stays selected. */
  private audited: { model: string; result: PanelState['audit'] } | undefined;
  private searching = new vscode.CancellationTokenSource();
  private readonly listeners: vscode.Disposable[];

  constructor(
    private readonly client: LanguageClient,
    private readonly focus: Focus,
    private readonly root: vscode.Uri,
  ) {
    this.listeners = [
      vscode.window.registerWebviewViewProvider('misnomer.panel', this),
      vscode.commands.registerCommand(ClientCommand.auditModel, () => this.audit()),
      focus.onDidSettle((moment) => this.update(moment)),
    ];
  }

  resolveWebviewView(view: vscode.WebviewView): void {
    const { webview } = (this.view = view);
    const dist = vscode.Uri.joinPath(this.root, 'dist');
    const asset = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(dist, name)).toString();
    const policy = `default-src 'none'; style-src ${webview.cspSource}; script-src ${webview.cspSource};`;
    webview.options = { enableScripts: true, localResourceRoots: [dist] };
    webview.html = `<!doctype html>
      <html lang="en">
        <head>
          <meta charset="utf-8">
          <meta http-equiv="Content-Security-Policy" content="${policy}">
          <title>Misnomer</title>
          <link rel="stylesheet" href="${asset('panel.css')}">
        </head>
        <body><script src="${asset('panel.js')}"></script></body>
      </html>`;
    webview.onDidReceiveMessage((message: PanelMessage) => this.receive(message));
    view.onDidChangeVisibility(() => (view.visible ? this.restart() : this.searching.cancel()));
    view.onDidDispose(() => {
      this.view = undefined;
      this.searching.cancel();
    });
  }

  dispose(): void {
    this.searching.cancel();
    vscode.Disposable.from(...this.listeners).dispose();
  }

  private post(state: Partial<PanelState>): void {
    void this.view?.webview.postMessage(state);
  }

  /** A webview loses its state whenever it is hidden. */
  private restart(): void {
    this.plotted = this.subject = undefined;
    this.focus.unsettle();
  }

  private async update({ editor, token, reconfigured, ...pending }: Moment): Promise<void> {
    if (reconfigured) this.plotted = this.subject = undefined;
    if (!this.view?.visible) return;
    const cursor = editor && cursorOf(editor);
    const [models, report, generation] = await Promise.all([
      pending.models,
      cursor ? this.focus.ask(ReportRequest, cursor, token) : null,
      cursor ? this.focus.ask(GenerateRequest, cursor, token) : null,
    ]);
    if (token.isCancellationRequested) return;
    this.models = models ?? null;
    const moved = JSON.stringify(report?.cursor) !== JSON.stringify(this.subject);
    const elsewhere = report?.cursor.position.line !== this.subject?.position.line || cursor?.uri !== this.subject?.uri;
    this.post({
      enabled: isEnabled(),
      models: this.models,
      report: report ?? null,
      ...(elsewhere && { effects: null }),
    });
    this.post({ generation: generation ?? null, audit: this.currentAudit });
    if (moved) {
      this.subject = report?.cursor;
      void this.search(undefined, SEARCH_AFTER_MS);
    }

    const effects = await pending.effects;
    if (effects) this.post({ effects });
    if (!cursor || !models || !report || this.plotted === models.selected) return;
    const cloud = await this.focus.ask(CloudRequest, cursor, token);
    if (cloud === undefined) return;
    this.plotted = models.selected;
    this.post({ cloud });
  }

  private async search(target: string | undefined, delay = 0): Promise<void> {
    this.searching.cancel();
    const { token } = (this.searching = new vscode.CancellationTokenSource());
    const { subject } = this;
    if (!subject) return;
    this.post({ search: { running: true, target, suggestions: [] } });
    await new Promise((resolve) => setTimeout(resolve, delay));
    if (token.isCancellationRequested) return;
    const found = await this.focus.ask(SuggestRequest, { ...subject, target }, token);
    if (token.isCancellationRequested) return;
    const failed = { suggestions: [], notice: 'The search failed. The Misnomer output channel says why.' };
    this.post({ search: { ...(found ?? failed), running: false, target } });
  }

  private get currentAudit(): PanelState['audit'] {
    return this.audited && this.audited.model === this.models?.selected ? this.audited.result : null;
  }

  private async audit(): Promise<void> {
    const { editor, models } = this.focus.current ?? {};
    const model = (await models)?.selected;
    await vscode.commands.executeCommand('misnomer.panel.focus');
    if (!editor || model === undefined || this.currentAudit === 'running') return;
    const audited = (this.audited = { model, result: 'running' as PanelState['audit'] });
    this.post({ audit: audited.result });
    const { token } = new vscode.CancellationTokenSource();
    audited.result = (await this.focus.ask(AuditRequest, { uri: editor.document.uri.toString() }, token)) ?? null;
    this.post({ audit: this.currentAudit });
  }

  private async receive(message: PanelMessage): Promise<unknown> {
    const editor = this.focus.current?.editor;
    switch (message.type) {
      case 'ready':
        return this.restart();
      case 'select':
        return this.models && updateSetting(`${message.setting}.${this.models.language}`, message.id);
      case 'search':
        return this.search(message.target);
      case 'stop':
        this.searching.cancel();
        return this.post({ search: { running: false, suggestions: [], notice: 'The search was stopped.' } });
      case 'apply':
        return vscode.commands.executeCommand(ServerCommand.apply, message.change);
      case 'reveal': {
        const selection = this.client.protocol2CodeConverter.asRange(message.range);
        return editor && vscode.window.showTextDocument(editor.document, { viewColumn: editor.viewColumn, selection });
      }
      case 'describe': {
        const { token } = new vscode.CancellationTokenSource();
        const params = editor && { ...cursorOf(editor), description: message.description };
        return params && this.post({ generation: await this.focus.ask(GenerateRequest, params, token) });
      }
      case 'function':
        return vscode.commands.executeCommand(ServerCommand[message.command], message.cursor);
      case 'command':
        return vscode.commands.executeCommand(ClientCommand[message.command]);
    }
  }
}
