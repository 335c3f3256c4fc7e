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
import { currentEditor, cursorOf, reveal } from '../editor';
import type { Focus, Moment } from '../focus';
import { isHidden } from '../models';
import { isEnabled, updateSetting } from '../settings';

/** A search starts once the user has stayed this long in one version of one function. */
const SEARCH_AFTER_MS = 350;

/** Feeds the side panel. While that is closed, nothing is computed for it. */
export class Panel implements vscode.WebviewViewProvider, vscode.Disposable {
  private view: vscode.WebviewView | undefined;
  private models: ModelChoice | null = null;
  /** The stamp of the model whose vocabulary the panel has been sent. */
  private plotted: string | undefined;
  /** The function, in one version, that the suggestions are for. */
  private subject: Cursor | undefined;
  /** The description that the user typed for a generator. */
  private description: string | undefined;
  private auditing = false;
  private searching = new vscode.CancellationTokenSource();
  private readonly listeners: vscode.Disposable[];

  constructor(
    private readonly client: LanguageClient,
    private readonly focus: Focus,
    private readonly root: vscode.Uri,
  ) {
    this.listeners = [
      vscode.window.registerWebviewViewProvider('misnomer.panel', this, {
        // What the user has typed or folded in it stays while another view is in front.
        webviewOptions: { retainContextWhenHidden: true },
      }),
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

  /** A webview that is new or was hidden has missed what happened meanwhile. */
  private restart(): void {
    this.plotted = this.subject = undefined;
    this.focus.unsettle();
  }

  private async update({ editor, token, reconfigured, ...pending }: Moment): Promise<void> {
    if (reconfigured) this.subject = undefined;
    if (!this.view?.visible) return;
    const cursor = editor && cursorOf(editor);
    const [models, report, generation] = await Promise.all([
      pending.models,
      cursor ? this.focus.ask(ReportRequest, cursor, token) : null,
      cursor ? this.focus.ask(GenerateRequest, { ...cursor, description: this.description }, token) : null,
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
    this.post({ generation: generation ?? null, auditing: this.auditing });
    if (moved) {
      this.subject = report?.cursor;
      void this.search(undefined, SEARCH_AFTER_MS);
    }

    const effects = await pending.effects;
    if (effects) this.post({ effects });
    if (!cursor || !models || !report || this.plotted === models.stamp) return;
    const cloud = await this.focus.ask(CloudRequest, cursor, token);
    if (cloud === undefined) return;
    this.plotted = models.stamp;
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

  /** The server keeps the verdict with the model, and it comes back with the list of models. */
  private async audit(): Promise<void> {
    if (isHidden()) return;
    const editor = currentEditor();
    await vscode.commands.executeCommand('misnomer.panel.focus');
    if (!editor || this.auditing) return;
    const uri = editor.document.uri.toString();
    const { token } = new vscode.CancellationTokenSource();
    this.post({ auditing: (this.auditing = true) });
    await this.focus.ask(AuditRequest, { uri }, token);
    this.auditing = false;
    this.focus.unsettle();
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
        return editor && reveal(editor.document.uri.toString(), selection);
      }
      case 'describe':
        this.description = message.description;
        return this.focus.unsettle();
      case 'explain':
        return editor && vscode.commands.executeCommand(ServerCommand.explain, cursorOf(editor));
      case 'function':
        return vscode.commands.executeCommand(ServerCommand[message.command], message.cursor);
      case 'command':
        return vscode.commands.executeCommand(ClientCommand[message.command]);
    }
  }
}
