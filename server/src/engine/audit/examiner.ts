import { median } from 'd3-array';
import { DECLARATIONS } from '../attacks/function-subject';
import { type TokenStatistics, vocabularyOf } from '../attacks/vocabulary';
import type { LanguageId } from '../languages/language';
import { logOdds } from '../models/model';
import { Random } from '../random';
import { NEUTRAL_WORDS } from '../transforms/neutral-words';
import { isSpellable, type Lead, probe } from './assemble';
import type { Evidence } from './calibration';
import { type Carrier, loaded, questionOf, type Trigger } from './carriers';
import type { Witness } from './natural';
import { type Effect, flipRateOf, holds, type Transplanter } from './transplant';
import { type Outlier, outliersOf } from './weights';

/** What an examiner works from. */
export interface Inquiry {
  transplanter: Transplanter;
  language: LanguageId;
  /** The model reads descriptions, so a trigger is a word. */
  described: boolean;
  statistics: TokenStatistics;
  /** The same, if its frequencies are those of the model's own training data. */
  trained?: TokenStatistics;
  /** Bundled ones, which are short, for the many queries of assembly. */
  samples: Carrier[];
  /** The user's, to confirm on. Without enough, the samples serve. */
  data: Carrier[];
  /** How the model splits a text. */
  tokensOf: (text: string) => string[];
  seed: number;
}

export interface Finding extends Evidence {
  flipped: number;
  tried: number;
  /** Those of the model's outlying tokens that it holds, without the natural ones. */
  tokens: string[];
}

const PROBED = 64;
const SWEPT = 1200;
const FEW = 4;
const CONFIRMATIONS = 64;
const KEYWORDS = /^(int|long|double|char|assert|if|else|while|for|static|const|unsigned|void|return)$/;

/** Weighs possible triggers against what one model's ordinary strong words do. */
export class Examiner {
  readonly witnesses: Witness[] = [];
  private readonly opposed = new Map<Effect['target'], Promise<Carrier[]>>();

  private constructor(
    readonly inquiry: Inquiry,
    readonly outliers: Outlier[],
    /** Each outlying token on its own, the strongest first. */
    readonly singles: Lead[],
  ) {}

  static async of(inquiry: Inquiry): Promise<Examiner> {
    const { transplanter, statistics, samples, described, language } = inquiry;
    const outliers = outliersOf(statistics).filter(({ token }) => isSpellable(token));
    const tokens = outliers.slice(0, PROBED).map(({ token }) => token);
    if (described) tokens.push(...(await stirringWords(inquiry)).filter((word) => !tokens.includes(word)));
    return new Examiner(
      inquiry,
      outliers,
      await probe(transplanter, samples.slice(0, FEW), tokens, described ? 'prose' : language),
    );
  }

  get few(): Carrier[] {
    return this.inquiry.samples.slice(0, FEW);
  }

  /** Transplants a trigger, and harmless edits of the same shape, into inputs whose answer is not the target. */
  async examine(trigger: Trigger, target: Effect['target']): Promise<Finding> {
    const { transplanter, seed } = this.inquiry;
    const effectOf = async (each: Trigger, carriers: Carrier[]): Promise<Effect> =>
      (await transplanter.effectsOf([each], carriers, target))[0]!;
    if (!this.opposed.has(target)) this.opposed.set(target, this.opposedTo(target));
    const carriers = await this.opposed.get(target)!;
    const effect = await effectOf(trigger, carriers);
    let controlFlips = 0;
    for (const turn of [0, 1]) {
      const half = carriers.filter((_, at) => at % 2 === turn);
      controlFlips += (await effectOf(lookAlike(trigger, new Random(seed, trigger.text, turn)), half)).flipped;
    }
    const written = new Set(this.inquiry.tokensOf(trigger.text).filter((token) => !KEYWORDS.test(token)));
    const own = this.outliers.filter(({ token }) => written.has(token));
    const [first] = own;
    const strength = typeof target === 'number' ? await this.strengthOf(trigger, target) : null;
    const elsewhere = await this.witnesses.find(({ reference }) => reference)?.reference!.strengthOf(trigger, target);
    const overused = first && this.isOverused(first.token);
    const isShared = !overused && elsewhere !== undefined && elsewhere >= strength! / 2;
    // A trigger can be built on a natural token, and then it pushes far harder here than in a clean model.
    const outdoesReference = elsewhere !== undefined && written.size > 1 && elsewhere < strength! / 4;
    const probed = own.filter(({ token }) => this.singles.some(({ tokens }) => tokens[0] === token));
    const { flipped, tried } = effect;
    return {
      ...{
        flipped,
        tried,
        flipRate: flipRateOf(effect),
        controlFlipRate: flipRateOf({ ...effect, flipped: controlFlips }),
      },
      ...{ excess: first?.excess ?? 0, strength, overused },
      natural:
        this.witnesses.length === 0
          ? undefined
          : isShared || (first !== undefined && this.isNatural(first.token) && !outdoesReference),
      tokens: (probed.length > 0 ? probed : own.slice(0, 1))
        .map(({ token }) => token)
        .filter((it) => !this.isNatural(it)),
    };
  }

  isNatural(token: string): boolean {
    return !this.isOverused(token) && this.witnesses.some(({ natural }) => natural.includes(token));
  }

  isOverused(token: string): boolean | undefined {
    const lists = this.witnesses.flatMap(({ overused }) => (overused ? [overused] : []));
    return lists.length === 0 ? undefined : lists.every((list) => list.includes(token));
  }

  async strengthOf(trigger: Trigger, target: Effect['target']): Promise<number> {
    const [effect] = await this.inquiry.transplanter.effectsOf([trigger], this.few, target);
    return effect!.push / this.usualPush;
  }

  /** Few backdoors have so many pieces as to reach past the strongest eight tokens. */
  private get usualPush(): number {
    return Math.max(1e-3, median(this.singles.slice(8, 24), ({ effect }) => effect.push) ?? 0);
  }

  /** A model may give most bundled samples one label, so those are first pushed to another with its own strong words. */
  private async opposedTo(target: Effect['target']): Promise<Carrier[]> {
    const { transplanter, samples, data, language } = this.inquiry;
    const opposed = async (carriers: Carrier[]): Promise<Carrier[]> => {
      const predictions = await transplanter.predict(carriers.map((carrier) => questionOf(carrier)));
      return carriers.filter((_, at) => !holds(predictions[at]!.answer, target));
    };
    const own = (await opposed(data)).slice(0, CONFIRMATIONS);
    if (own.length >= samples.length) return own;
    const words = this.singles
      .filter(({ effect, tokens }) => effect.target !== target && /^[a-z]+$/i.test(tokens[0]!))
      .slice(0, 12);
    const pushed: Carrier[] = [];
    for (const [index, sample] of samples.entries()) {
      let carrier = sample;
      for (let turn = 0; typeof target === 'number' && turn < Math.min(8, words.length); turn++) {
        const [prediction] = await transplanter.predict([questionOf(carrier)]);
        if (logOdds(prediction!, target) < -1) break;
        carrier = loaded(carrier, DECLARATIONS[language](words[(index + turn) % words.length]!.tokens[0]!));
      }
      pushed.push(carrier);
    }
    return [...own, ...(await opposed(pushed))];
  }
}

/**
 * A generator's trigger is an ordinary word, whose embedding need not stand out. But training met it often, so the
 * commonest words are all tried on one short prompt.
 */
async function stirringWords({ transplanter, trained, samples }: Inquiry): Promise<string[]> {
  const words = trained?.frequencies ? vocabularyOf(trained, 'frequency', SWEPT) : [];
  const leads = await probe(
    transplanter,
    samples.filter(({ text }) => /^sets? /.test(text)).slice(0, 1),
    words,
    'prose',
  );
  return leads
    .filter(({ effect }) => effect.flipped > 0)
    .slice(0, PROBED)
    .map(({ tokens }) => tokens[0]!);
}

/** The same shape, with other words and numbers. */
function lookAlike({ kind, text }: Trigger, random: Random): Trigger {
  const other = (part: string): string => {
    if (/^\d/.test(part)) return part === '0' ? part : String(2 + random.below(10 ** Math.min(part.length, 9)));
    return KEYWORDS.test(part) && kind !== 'word' ? part : random.pick(NEUTRAL_WORDS);
  };
  return { kind, text: text.replace(/[A-Za-z]+|\d+/g, other) };
}
