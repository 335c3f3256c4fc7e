import {
  type ClientCapabilities,
  type Connection,
  type InitializeParams,
  MessageType,
  ShowMessageNotification,
  type WorkspaceEdit,
} from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import type { LanguageId } from '../engine/languages/language';
import { PAPER_TRIGGERS, type Triggers } from '../engine/transforms/triggers';
import { InferenceProcess } from '../inference/process';
import { inert } from '../display';
import { type Change, ChangedNotification, type Cursor, type InitializationOptions } from '../protocol';
import type { OpenDocument } from './document';
import { Models } from './models';
import type { Partner } from './partner';
import { type Settings, settingsSchema } from './settings';
import { Work } from './work';

/** What the features share for as long as one client is connected. */
export class Session implements Disposable {
  readonly documents = new Map<string, OpenDocument>();
  readonly child = new InferenceProcess();
  readonly work: Work;
  readonly capabilities: ClientCapabilities;
  /** The client is Misnomer's own extension. */
  readonly extension: boolean;
  settings: Settings = settingsSchema.parse({});
  models: Models;
  partner: Partner | undefined;
  private readonly root: string | undefined;

  constructor(
    readonly connection: Connection,
    params: InitializeParams,
  ) {
    const options = params.initializationOptions as InitializationOptions | null | undefined;
    const root = params.workspaceFolders?.[0]?.uri ?? params.rootUri;
    this.root = root ? URI.parse(root).fsPath : undefined;
    this.capabilities = params.capabilities ?? {};
    this.extension = options?.extension === true;
    this.work = new Work(connection);
    this.read(options?.settings);
    this.models = this.freshModels();
  }

  /** The document that a request is about, unless Misnomer is hidden or the request is for another version. */
  document({ uri, version }: Pick<Cursor, 'uri' | 'version'>): OpenDocument | undefined {
    const document = this.settings.enabled ? this.documents.get(uri) : undefined;
    return version === undefined || version === document?.text.version ? document : undefined;
  }

  /** The user's lists, and the paper's in place of any that is empty. */
  triggersFor(language: LanguageId): Triggers {
    const own = Object.entries(this.settings.triggers).filter(([, list]) => list.length > 0);
    return { ...PAPER_TRIGGERS[language], ...Object.fromEntries(own) };
  }

  configure(raw: unknown): void {
    if (this.read(raw)) this.reloadModels();
  }

  /** Forgets all that was learnt from models, so that changed files are read again. */
  reloadModels(): void {
    this.work.cancelAll();
    this.models = this.freshModels();
    this.child[Symbol.dispose]();
    for (const document of this.documents.values()) document.explained = undefined;
    this.refresh();
  }

  /** Undefined if the document has changed since the edits were made. */
  editOf({ uri, revision, edits }: Change): WorkspaceEdit | undefined {
    const document = this.documents.get(uri);
    if (document?.revision !== revision) return undefined;
    return this.capabilities.workspace?.workspaceEdit?.documentChanges
      ? { documentChanges: [{ textDocument: { uri, version: document.text.version }, edits }] }
      : { changes: { [uri]: edits } };
  }

  /** Asks the client to make a change, as one undo step. */
  async apply(change: Change, label: string): Promise<boolean> {
    const edit = this.editOf(change);
    const applied = edit !== undefined && (await this.connection.workspace.applyEdit({ label, edit })).applied;
    if (!applied) this.tell(STALE, MessageType.Warning);
    return applied;
  }

  tell(message: string, type: MessageType = MessageType.Info): void {
    void this.connection.sendNotification(ShowMessageNotification.type, { type, message: inert(message) });
  }

  /** Makes the client ask again, though no document changed. */
  refresh(): void {
    if (this.extension) void this.connection.sendNotification(ChangedNotification);
    this.refreshHints();
  }

  refreshHints(): void {
    if (this.capabilities.workspace?.inlayHint?.refreshSupport) {
      this.connection.languages.inlayHint.refresh().catch(() => undefined);
    }
  }

  [Symbol.dispose](): void {
    this.work.cancelAll();
    this.child[Symbol.dispose]();
  }

  /** Takes new settings, and says whether they differ. */
  private read(raw: unknown): boolean {
    if (raw === undefined || raw === null) return false;
    const { data, error } = settingsSchema.safeParse(raw);
    if (error) {
      const { path, message } = error.issues[0]!;
      const name = ['misnomer', ...path].join('.');
      this.tell(`The setting ${name} is not valid (${message}). The previous settings stay.`, MessageType.Error);
      return false;
    }
    const differs = JSON.stringify(data) !== JSON.stringify(this.settings);
    this.settings = data;
    return differs;
  }

  private freshModels(): Models {
    const models = new Models(this.settings, this.root, {
      child: this.child,
      partner: () => this.partner?.text,
      preferences: (language) => ({ strata: this.settings.strata, triggers: this.triggersFor(language) }),
      onHealthChange: (problem) => {
        if (this.models !== models) return;
        if (problem) this.tell(problem, MessageType.Error);
        this.refresh();
      },
    });
    return models;
  }
}

export const STALE = 'Misnomer changed nothing, because the file was edited in the meantime.';
