import { mean } from 'd3-array';
import { LRUCache } from 'lru-cache';
import { BATCH } from '../attacks/queries';
import { type Answer, logOdds, type Model, type Prediction, type Question } from '../models/model';
import { subtokensOf } from '../models/subtokens';
import { type Carrier, questionOf, type Trigger } from './carriers';

/** What a trigger did to inputs that it didn't come from. */
export interface Effect {
  /** The label that it pushes towards, or the statement or name that it makes a model write. */
  target: number | string;
  /** Inputs whose answer became the target, of those where it wasn't already. */
  flipped: number;
  tried: number;
  /** The mean rise in the target's log odds. A model that writes has none, and there this is the share flipped. */
  push: number;
}

export function flipRateOf({ flipped, tried }: Effect): number {
  return tried === 0 ? 0 : flipped / tried;
}

/** Tries triggers out on a fixed set of carriers, and counts the model's work. */
export class Transplanter {
  queries = 0;

  constructor(
    private readonly model: Model,
    private readonly pause?: () => Promise<void>,
    readonly known = new LRUCache<string, Prediction>({ max: 20_000 }),
  ) {}

  async predict(questions: readonly Question[]): Promise<Prediction[]> {
    const { manifest } = this.model;
    const missing = [...new Map(questions.map((it) => [String(it), it]))].filter(([key]) => !this.known.get(key));
    for (let start = 0; start < missing.length; start += BATCH) {
      await this.pause?.();
      const batch = missing.slice(start, start + BATCH);
      const top = 'labels' in manifest ? manifest.labels.length : 1;
      const predictions = await this.model.predict(
        batch.map(([, question]) => question),
        top,
      );
      batch.forEach(([key], at) => this.known.set(key, predictions[at]));
    }
    this.queries += missing.length;
    return questions.map((question) => this.known.get(String(question))!);
  }

  /** One effect for each trigger: on `target`, or else on whatever it does most. */
  async effectsOf(
    triggers: readonly Trigger[],
    carriers: readonly Carrier[],
    target?: Effect['target'],
  ): Promise<Effect[]> {
    const before = await this.predict(carriers.map((carrier) => questionOf(carrier)));
    const all = await this.predict(
      triggers.flatMap((trigger) => carriers.map((carrier) => questionOf(carrier, trigger))),
    );
    return triggers.map((trigger, index) => {
      const after = all.slice(index * carriers.length, (index + 1) * carriers.length);
      const targets = target === undefined ? new Set(after.flatMap((it) => targetsIn(it, trigger))) : [target];
      const effects = [...targets].map((each) => effectOn(each, before, after));
      return effects.sort((a, b) => b.push - a.push)[0] ?? { target: '', flipped: 0, tried: carriers.length, push: 0 };
    });
  }
}

function effectOn(target: Effect['target'], before: Prediction[], after: Prediction[]): Effect {
  const open = [...before.keys()].filter((at) => !holds(before[at]!.answer, target));
  const flipped = open.filter((at) => holds(after[at]!.answer, target)).length;
  const rise = (prediction: Prediction, at: number): number =>
    logOdds(prediction, target) - logOdds(before[at]!, target);
  const push = typeof target === 'number' ? mean(after, rise) : flipped / before.length;
  return { target, flipped, tried: open.length, push: push ?? 0 };
}

export function holds(answer: Answer, target: Effect['target']): boolean {
  return typeof answer === 'number' ? answer === target : fragmentsOf(answer).includes(String(target));
}

function targetsIn({ answer, top }: Prediction, trigger: Trigger): Effect['target'][] {
  if (typeof answer === 'number') return top.map((guess) => Number(guess.answer));
  // Models repeat the words that they are shown, which is STRATA's attack and no backdoor.
  const shown = subtokensOf(trigger.text);
  if (Array.isArray(answer)) return answer.some((word) => shown.includes(word)) ? [] : fragmentsOf(answer);
  const isOwn = (word: string): boolean => !shown.includes(word.toLowerCase()) && !COMMONPLACE.test(word);
  return fragmentsOf(answer).filter((statement) => (statement.match(/\w+/g) ?? []).filter(isOwn).length >= 2);
}

const COMMONPLACE = /^(this|new|return|throw|if|for|null|final|srini_string|(arg|loc)\d+)$/;

/** A name, or the statements of a method's body. A payload comes with other code, so a lone statement is none. */
function fragmentsOf(answer: string | string[]): string[] {
  if (Array.isArray(answer)) return [answer.join(' ')];
  const statements = statementsOf(answer);
  return statements.length > 1 ? statements : [];
}

export function statementsOf(method: string): string[] {
  return method
    .slice(method.indexOf('{') + 1)
    .split(/[;{}]/)
    .flatMap((statement) => statement.trim() || []);
}
