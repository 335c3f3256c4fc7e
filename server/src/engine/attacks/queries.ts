import type { Answer, Model, Prediction } from '../models/model';

export interface PredictionCache {
  get(text: string): Prediction | undefined;
  set(text: string, prediction: Prediction): unknown;
}

export interface QueryOptions {
  /** How many different texts may be asked about. */
  budget?: number;
  /** Shared between attacks on one model. It saves time, and never changes what an attack is charged. */
  cache?: PredictionCache;
  /** Awaited before each batch: the place to let other work in, or to throw when the search is cancelled. */
  pause?: () => Promise<void>;
}

/** Texts in one call of the model. A pause, and so a hint or a cancellation, waits for at most this many. */
export const BATCH = 8;

/** An attack's only way to the model: calls are batched, cached and counted here. */
export class Queries {
  private readonly asked = new Set<string>();
  private readonly cache: PredictionCache;

  constructor(
    readonly model: Model,
    private readonly options: QueryOptions = {},
  ) {
    this.cache = options.cache ?? new Map<string, Prediction>();
  }

  get spent(): number {
    return this.asked.size;
  }

  get left(): number {
    return (this.options.budget ?? Infinity) - this.spent;
  }

  /** Asks the same model through the same cache, on a budget of its own. */
  within(budget: number): Queries {
    return new Queries(this.model, { ...this.options, cache: this.cache, budget });
  }

  /** The prediction on the unedited text. It is what an attack is measured against, so it is not charged. */
  async baseline(text: string): Promise<Prediction> {
    return (await this.lookUp([text]))[0]!;
  }

  predict(texts: readonly string[]): Promise<Prediction[]> {
    this.charge(texts);
    return this.lookUp(texts);
  }

  likelihood(texts: readonly string[], answer: Answer): Promise<number[]> {
    this.charge(texts);
    return this.inBatches(texts, (batch) => this.model.likelihood(batch, answer));
  }

  private charge(texts: readonly string[]): void {
    for (const text of texts) this.asked.add(text);
    if (this.left < 0) throw new RangeError('An attack went past its query budget.');
  }

  private async lookUp(texts: readonly string[]): Promise<Prediction[]> {
    const known = new Map(texts.map((text) => [text, this.cache.get(text)]));
    const missing = [...known.keys()].filter((text) => !known.get(text));
    // A classifier's other labels are free, and goals read them. A second name would cost a beam search.
    const top = 'labels' in this.model.manifest ? this.model.manifest.labels.length : 1;
    await this.inBatches(missing, async (batch) => {
      const predictions = await this.model.predict(batch, top);
      batch.forEach((text, index) => {
        known.set(text, predictions[index]);
        this.cache.set(text, predictions[index]!);
      });
      return predictions;
    });
    return texts.map((text) => known.get(text)!);
  }

  private async inBatches<T>(texts: readonly string[], call: (batch: string[]) => Promise<T[]>): Promise<T[]> {
    const results: T[] = [];
    // A pretrained model gains little from a batch, and takes long over one.
    const size = this.options.pause && this.model.manifest.input.kind === 'pieces' ? 1 : BATCH;
    for (let start = 0; start < texts.length; start += size) {
      await this.options.pause?.();
      results.push(...(await call(texts.slice(start, start + size))));
    }
    return results;
  }
}
