import path from 'node:path';
import {
  type ClientCapabilities,
  type Connection,
  type InitializeParams,
  MessageType,
  ShowMessageNotification,
} from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import { inert } from '../display';
import type { LanguageId } from '../engine/languages/language';
import { PAPER_TRIGGERS, type Triggers } from '../engine/transforms/triggers';
import { InferenceProcess } from '../inference/process';
import { ChangedNotification, type Cursor, type InitializationOptions } from '../protocol';
import { BaselineStore } from './baselines/store';
import type { OpenDocument } from './document';
import { Models } from './models';
import type { Partner } from './partner';
import { readSettings, type Settings } from './settings';
import { Work } from './work';

/** What the features share for as long as one client is connected. */
export class Session implements Disposable {
  readonly documents = new Map<string, OpenDocument>();
  readonly child = new InferenceProcess();
  readonly work: Work;
  readonly capabilities: ClientCapabilities;
  /** The client is Misnomer's own extension. */
  readonly extension: boolean;
  readonly store: BaselineStore | undefined;
  readonly models: Models;
  readonly partners = new Map<LanguageId, Partner>();
  settings: Settings;
  /** The settings that came with `initialize`. Later ones go over them. */
  private readonly initial: unknown;
  private problems: string[];
  private told: string[] = [];

  constructor(
    readonly connection: Connection,
    params: InitializeParams,
  ) {
    const options = params.initializationOptions as InitializationOptions | null | undefined;
    const root = params.workspaceFolders?.[0]?.uri ?? params.rootUri;
    this.capabilities = params.capabilities ?? {};
    this.extension = options?.extension === true;
    this.store = options?.storage ? new BaselineStore(path.join(options.storage, 'baselines')) : undefined;
    this.work = new Work(connection);
    // The extension's later settings are whole, and one that the user has removed must not come back from these.
    this.initial = this.extension ? undefined : options?.settings;
    ({ settings: this.settings, problems: this.problems } = readSettings(options?.settings));
    this.models = new Models(root ? URI.parse(root).fsPath : undefined, {
      child: this.child,
      settings: () => this.settings,
      triggers: (language) => this.triggersFor(language),
      partner: (language) => this.partners.get(language)?.read(),
      onHealthChange: (problem) => {
        if (problem) this.tell(problem, MessageType.Error);
        this.refresh();
      },
      onReplaced: () => this.forgetAnswers(),
    });
  }

  /** The document that a request is about, unless Misnomer is hidden or the request is for another version. */
  document({ uri, version }: Pick<Cursor, 'uri' | 'version'>): OpenDocument | undefined {
    const document = this.settings.enabled ? this.documents.get(uri) : undefined;
    return version === undefined || version === document?.text.version ? document : undefined;
  }

  ownTriggers(language: LanguageId): Triggers {
    const { statements, names, words } = this.settings.triggers;
    const of = (list: typeof names): string[] => (Array.isArray(list) ? list : (list[language] ?? []));
    return { statements: of(statements), names: of(names), words: of(words) };
  }

  /** The user's lists, and the paper's in place of any that is empty. */
  triggersFor(language: LanguageId): Triggers {
    const own = Object.entries({ ...this.ownTriggers(language) }).filter(([, list]) => list.length > 0);
    return { ...PAPER_TRIGGERS[language], ...Object.fromEntries(own) };
  }

  configure(section: unknown): void {
    if (section === undefined || section === null) return;
    const { settings, problems } = readSettings(section, this.initial);
    this.problems = problems;
    this.tellSettingProblems();
    if (JSON.stringify(settings) === JSON.stringify(this.settings)) return;
    this.settings = settings;
    if (settings.enabled) this.forgetExplanations();
    else this.reloadModels();
  }

  /** Tells of each once, for as long as it lasts. */
  tellSettingProblems(): void {
    for (const problem of this.problems) if (!this.told.includes(problem)) this.tell(problem, MessageType.Warning);
    this.told = this.problems;
  }

  /** Forgets all that was learnt from models, so that their files are read again. */
  reloadModels(): void {
    this.work.cancelAll();
    this.models.forget();
    this.forgetAnswers();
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

  /** For when what functions are compared with has changed, though no model has. */
  forgetExplanations(): void {
    for (const document of this.documents.values()) document.explained = undefined;
    this.refresh();
  }

  [Symbol.dispose](): void {
    this.work.cancelAll();
    this.models.forget();
    this.child[Symbol.dispose]();
    this.store?.[Symbol.dispose]();
  }

  private forgetAnswers(): void {
    this.child[Symbol.dispose]();
    this.forgetExplanations();
  }
}
