import type { Remote } from 'comlink';
import { LRUCache } from 'lru-cache';
import { digestOf } from '../engine/digest';
import { messageOf } from '../engine/errors';
import type { LanguageId, SourceFunction } from '../engine/languages/language';
import type { Manifest } from '../engine/models/manifest';
import type { Prediction, Question } from '../engine/models/model';
import { TokenIndex } from '../engine/models/token-facts';
import type { TokenTable } from '../engine/models/token-table';
import { PAPER_TRIGGERS, type Triggers } from '../engine/transforms/triggers';
import { stampOfModel } from '../host/model-contents';
import { isBundled, type ModelFolder } from '../host/models';
import type { SearchRequest } from '../inference/open-function';
import { type InferenceProcess, ModelCrash } from '../inference/process';
import type { Tasks } from '../inference/tasks';
import type { AuditSummary } from '../protocol';
import type { OpenDocument } from './document';
import type { PartnerText } from './partner';
import type { Settings } from './settings';

/** Functions in one call. Other requests get their turn between calls. */
const BATCH = 16;
/** No model should take this long over one batch, even on a busy machine. */
const HUNG_AFTER_MS = 60_000;

let searches = 0;

/** What a model needs of its session. */
export interface ModelContext {
  child: InferenceProcess;
  settings(): Settings;
  triggers(language: LanguageId): Triggers;
  /** What a model of pairs compares with. */
  partner(language: LanguageId): PartnerText | undefined;
  onHealthChange(problem: string | undefined): void;
}

export interface Vocabulary {
  table: TokenTable;
  index: TokenIndex;
}

/** Effects by the offset of each variable's declaration within its function. */
export type Effects = Map<number, number>;

/**
 * A model in use for one language, with its answers cached by function text. A call that fails gives undefined and sets `problem`;
 * failures aren't cached, so the next request tries again.
 */
export class ActiveModel {
  readonly path: string;
  readonly manifest: Manifest;
  readonly stamp: string;
  private readonly predictions = new LRUCache<string, Promise<Prediction | undefined>>({ max: 4096 });
  private readonly effectsByText = new LRUCache<string, Promise<Effects | undefined>>({ max: 512 });
  private readonly vocabularies = new Map<string, Promise<Vocabulary | undefined>>();
  /** By kind of call, so that a model which fails at only one kind doesn't seem to recover and fail by turns. */
  private readonly failures = new Map<string, string>();
  private measuring: SearchRequest['id'] | undefined;
  private audited: { triggers: string; summary: AuditSummary } | undefined;

  constructor(
    private readonly folder: ModelFolder,
    private readonly language: LanguageId,
    private readonly context: ModelContext,
  ) {
    this.path = folder.path;
    this.manifest = folder.manifest;
    this.stamp = stampOfModel(folder);
  }

  /** Its files have changed, so nothing that it has said still holds. */
  get isReplaced(): boolean {
    return stampOfModel(this.folder) !== this.stamp;
  }

  /** The last audit, if that tried the triggers that the settings have now. */
  get audit(): AuditSummary | undefined {
    const isCurrent = this.audited?.triggers === JSON.stringify(this.context.triggers(this.language));
    return isCurrent ? this.audited?.summary : undefined;
  }

  keepAudit(triggers: Triggers, summary: AuditSummary): void {
    this.audited = { triggers: JSON.stringify(triggers), summary };
  }

  /** What was planted in a bundled model. Another's manifest doesn't say which triggers its poisoning used. */
  get knownTriggers(): Triggers {
    const attack = isBundled(this.folder) ? this.manifest.backdoor?.attack : undefined;
    const { statements, names } = PAPER_TRIGGERS[this.language];
    return { statements: attack === 'dead-code' ? statements : [], names: attack === 'rename' ? names : [], words: [] };
  }

  get problem(): string | undefined {
    return this.failures.values().next().value;
  }

  /** A pretrained model can take a second over one function. */
  get isSlow(): boolean {
    return this.manifest.input.kind === 'pieces';
  }

  /** Why it can't be asked about a function's code just now, if it can't. */
  get whyIdle(): string | undefined {
    const { name, task } = this.manifest;
    if (task === 'generate') return `${name} reads a method's description, and not its code.`;
    return task === 'clone' && this.partner === undefined
      ? `Pick the method that ${name} should compare with.`
      : undefined;
  }

  get partner(): PartnerText | undefined {
    return this.manifest.task === 'clone' ? this.context.partner(this.language) : undefined;
  }

  /** A function's text, with the partner's where the model reads pairs. */
  questionOf(text: string, version: 'text' | 'before' = 'text'): Question {
    const { partner } = this;
    return partner ? [partner[version], text] : text;
  }

  /** Whether a prediction is at hand or on its way. */
  knows(question: Question): boolean {
    return this.predictions.has(keyOf(question, 1));
  }

  /** Earlier questions are answered first. Once `wanted` turns false, those not yet started give undefined. */
  async predict(questions: Question[], top = 1, wanted = (): boolean => true): Promise<(Prediction | undefined)[]> {
    const size = this.isSlow ? 1 : BATCH;
    const keys = questions.map((question) => keyOf(question, top));
    const answers = keys.map((key) => this.predictions.get(key));
    const missing = keys.flatMap((_, at) => (answers[at] ? [] : [at]));
    for (let from = 0; from < missing.length && wanted(); from += size) {
      const part = missing.slice(from, from + size);
      const asked = part.map((at) => questions[at]!);
      const batch = this.call('predict', (tasks) => tasks.predict(this.path, asked, top));
      part.forEach((at, index) => {
        answers[at] = remember(this.predictions, keys[at]!, async () => (await batch)?.[index]);
      });
      if (!(await batch)) break;
    }
    return Promise.all(answers.map(async (answer) => answer));
  }

  vocabulary(): Promise<Vocabulary | undefined> {
    return remember(this.vocabularies, this.path, async () => {
      const table = await this.call('tokens', (tasks) => tasks.tokenTable(this.path));
      return table && { table, index: new TokenIndex(table) };
    });
  }

  /** `fn` must be within the limits. */
  effects(document: OpenDocument, fn: SourceFunction): Promise<Effects | undefined> {
    if (this.whyIdle) return Promise.resolve(undefined);
    return remember(this.effectsByText, keyOf(this.questionOf(document.textOf(fn)), 0), async () => {
      const request = this.requestAt(document, fn.nameSpan.start);
      // The user has moved on from the last function, and a slow model would still be measuring it.
      const previous = this.measuring;
      if (this.isSlow && previous)
        this.context.child.call((tasks) => tasks.cancelSearch(previous)).catch(() => undefined);
      this.measuring = request.id;
      const found = await this.call('effects', (tasks) => tasks.variableEffects(request));
      return found && new Map(found.map(({ declaration, effect }) => [declaration.start - fn.start, effect]));
    });
  }

  requestAt(document: OpenDocument, offset: number): SearchRequest {
    const { text, path, language } = document;
    return {
      id: ++searches,
      document: { key: text.uri, text: text.getText(), path, language: language.id },
      model: this.path,
      partner: this.partner?.text,
      offset,
      strata: this.context.settings().strata,
      triggers: this.context.triggers(language.id),
    };
  }

  private async call<T>(kind: string, request: (tasks: Remote<Tasks>) => Promise<T>): Promise<T | undefined> {
    const failing = this.failures.size > 0;
    let hung = false;
    const watchdog = setTimeout(() => {
      hung = true;
      this.context.child[Symbol.dispose]();
    }, HUNG_AFTER_MS);
    try {
      const result = await this.context.child.call(request).catch((error: unknown) => {
        // The child is shared, so what stopped it may have been another model, or a search.
        if (error instanceof ModelCrash && !failing && !hung) return this.context.child.call(request);
        throw error;
      });
      if (this.failures.delete(kind) && this.failures.size === 0) this.context.onHealthChange(undefined);
      return result;
    } catch (error) {
      const first = this.failures.size === 0;
      const cause = hung ? `It gave no answer in ${HUNG_AFTER_MS / 1000} seconds.` : messageOf(error);
      this.failures.set(kind, `Misnomer can't run the model ${this.manifest.name}. ${cause}`);
      if (first) this.context.onHealthChange(this.problem);
      return undefined;
    } finally {
      clearTimeout(watchdog);
    }
  }
}

/** A digest, because a slice of a document would keep that whole version of it in memory. */
function keyOf(question: Question, top: number): string {
  return digestOf([question].flat().join('\0')) + top;
}

interface Cache<T> {
  get(key: string): T | undefined;
  set(key: string, value: T): unknown;
  delete(key: string): unknown;
}

function remember<T>(
  cache: Cache<Promise<T | undefined>>,
  key: string,
  compute: () => Promise<T | undefined>,
): Promise<T | undefined> {
  const cached = cache.get(key);
  if (cached) return cached;
  const fresh = compute().then((value) => {
    if (value === undefined) cache.delete(key);
    return value;
  });
  cache.set(key, fresh);
  return fresh;
}
