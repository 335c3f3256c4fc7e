import type { Remote } from 'comlink';
import { LRUCache } from 'lru-cache';
import { digestOf } from '../engine/digest';
import { messageOf } from '../engine/errors';
import type { LanguageId, SourceFunction } from '../engine/languages/language';
import type { Manifest } from '../engine/models/manifest';
import type { Prediction, Question } from '../engine/models/model';
import { TokenIndex } from '../engine/models/token-facts';
import type { TokenTable } from '../engine/models/token-table';
import type { ModelFolder } from '../host/models';
import type { SearchRequest } from '../inference/open-function';
import { type InferenceProcess, ModelCrash } from '../inference/process';
import type { Tasks } from '../inference/tasks';
import type { OpenDocument } from './document';

/** Functions in one call. Other requests get their turn between calls. */
const BATCH = 16;
/** No model should take this long over one batch, even on a busy machine. */
const HUNG_AFTER_MS = 60_000;

let searches = 0;

/** What a model needs of its session. */
export interface ModelContext {
  child: InferenceProcess;
  /** The text that a model of pairs compares with. */
  partner(): string | undefined;
  preferences(language: LanguageId): Pick<SearchRequest, 'strata' | 'triggers'>;
  onHealthChange(problem: string | undefined): void;
}

export interface Vocabulary {
  table: TokenTable;
  index: TokenIndex;
}

/** Effects by the offset of each variable's declaration within its function. */
export type Effects = Map<number, number>;

/**
 * A model in use, with its answers cached by function text. A call that fails gives undefined and sets `problem`;
 * failures aren't cached, so the next request tries again.
 */
export class ActiveModel {
  readonly path: string;
  readonly manifest: Manifest;
  private readonly predictions = new LRUCache<string, Promise<Prediction | undefined>>({ max: 4096 });
  private readonly effectsByText = new LRUCache<string, Promise<Effects | undefined>>({ max: 512 });
  private readonly vocabularies = new Map<string, Promise<Vocabulary | undefined>>();
  /** By kind of call, so that a model which fails at only one kind doesn't seem to recover and fail by turns. */
  private readonly failures = new Map<string, string>();
  private measuring: SearchRequest['id'] | undefined;

  constructor(
    folder: ModelFolder,
    private readonly context: ModelContext,
  ) {
    this.path = folder.path;
    this.manifest = folder.manifest;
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

  private get partner(): string | undefined {
    return this.manifest.task === 'clone' ? this.context.partner() : undefined;
  }

  /** Whether a text's prediction is at hand or on its way. */
  knows(text: string): boolean {
    return this.predictions.has(keyOf(text, this.partner, 1));
  }

  /** Earlier texts are answered first. Once `wanted` turns false, those not yet started give undefined. */
  async predict(texts: string[], top = 1, wanted = (): boolean => true): Promise<(Prediction | undefined)[]> {
    const { partner } = this;
    if (this.manifest.task === 'clone' && partner === undefined) return texts.map(() => undefined);
    const size = this.isSlow ? 1 : BATCH;
    const keys = texts.map((text) => keyOf(text, partner, top));
    const answers = keys.map((key) => this.predictions.get(key));
    const missing = keys.flatMap((_, at) => (answers[at] ? [] : [at]));
    for (let from = 0; from < missing.length && wanted(); from += size) {
      const part = missing.slice(from, from + size);
      const asked = part.map((at): Question => (partner === undefined ? texts[at]! : [partner, texts[at]!]));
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
    return remember(this.effectsByText, keyOf(document.textOf(fn), this.partner, 0), async () => {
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
      partner: this.partner,
      offset,
      ...this.context.preferences(language.id),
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
function keyOf(text: string, partner: string | undefined, top: number): string {
  return digestOf(`${partner ?? ''}\0${text}`) + top;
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
