import * as vscode from 'vscode';
import { type LanguageClient, type RequestType, State } from 'vscode-languageclient/node';
import {
  ChangedNotification,
  EffectsRequest,
  type ModelChoice,
  ModelsRequest,
  type VariableEffect,
} from '../../server/src/protocol';
import { DIFF_SCHEME } from './diffs';
import { currentEditor, cursorOf } from './editor';
import { isSupported } from './languages';

/** Long enough to skip the steps of a held key, and too short to notice. */
const SETTLE_MS = 80;

/** One state of the editors. Its token is cancelled when they move on, and answers that come later are dropped. */
export interface Moment {
  editor: vscode.TextEditor | undefined;
  token: vscode.CancellationToken;
  /** A setting, a baseline or a model's health has changed since the last moment. */
  reconfigured: boolean;
  models: Promise<ModelChoice | null | undefined>;
  effects: Promise<VariableEffect[] | undefined>;
}

/** Watches what the user is looking at, and asks the server for what several surfaces need. */
export class Focus implements vscode.Disposable {
  private readonly emitter = new vscode.EventEmitter<Moment>();
  readonly onDidSettle = this.emitter.event;
  current: Moment | undefined;
  private source = new vscode.CancellationTokenSource();
  private timer: NodeJS.Timeout | undefined;
  private reconfigured = false;
  private readonly listeners: vscode.Disposable[];

  constructor(private readonly client: LanguageClient) {
    const touch = (document: vscode.TextDocument): void => void (isSupported(document) && this.unsettle());
    const reconfigure = (): void => {
      this.reconfigured = true;
      this.unsettle();
    };
    this.listeners = [
      vscode.window.onDidChangeActiveTextEditor(() => this.unsettle()),
      vscode.window.onDidChangeVisibleTextEditors(() => this.unsettle()),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => touch(textEditor.document)),
      vscode.window.onDidChangeTextEditorVisibleRanges(({ textEditor }) => touch(textEditor.document)),
      vscode.workspace.onDidChangeTextDocument(({ document }) => touch(document)),
      // A change of language closes a document and opens it again.
      vscode.workspace.onDidOpenTextDocument(() => this.unsettle()),
      client.onNotification(ChangedNotification, reconfigure),
      client.onDidChangeState(({ newState }) => newState === State.Running && reconfigure()),
    ];
  }

  /** Undefined if the token was cancelled first, or the request failed, which the output channel then shows. */
  async ask<P, R>(type: RequestType<P, R, void>, params: P, token: vscode.CancellationToken): Promise<R | undefined> {
    try {
      const result = await this.client.sendRequest<R>(type.method, params, token);
      return token.isCancellationRequested ? undefined : result;
    } catch (error) {
      if (!token.isCancellationRequested) this.client.error(`${type.method} failed.`, error, false);
      return undefined;
    }
  }

  unsettle(): void {
    this.source.cancel();
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.settle(), SETTLE_MS);
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.source.cancel();
    vscode.Disposable.from(this.emitter, ...this.listeners).dispose();
  }

  private settle(): void {
    if (!this.client.isRunning()) return;
    // A diff of ours is about the function that the panel shows.
    if (vscode.window.activeTextEditor?.document.uri.scheme === DIFF_SCHEME) return;
    const { token } = (this.source = new vscode.CancellationTokenSource());
    const editor = currentEditor();
    const cursor = editor && cursorOf(editor);
    this.current = {
      editor,
      token,
      reconfigured: this.reconfigured,
      models: cursor ? this.ask(ModelsRequest, cursor, token) : Promise.resolve(null),
      effects: cursor ? this.ask(EffectsRequest, cursor, token) : Promise.resolve([]),
    };
    this.reconfigured = false;
    this.emitter.fire(this.current);
  }
}
