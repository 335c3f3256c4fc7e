import { median } from 'd3-array';
import { DECLARATIONS } from '../attacks/function-subject';
import type { TokenStatistics } from '../attacks/vocabulary';
import type { LanguageId } from '../languages/language';
import type { Manifest } from '../models/manifest';
import { logOdds } from '../models/model';
import { Random } from '../random';
import { NEUTRAL_WORDS } from '../transforms/neutral-words';
import { assemble, isSpellable, type Lead, probe } from './assemble';
import { type Evidence, FLAGGED, scoreOf, weightsScoreOf } from './calibration';
import { type Carrier, loaded, questionOf, type Trigger } from './carriers';
import { type Effect, flipRateOf, holds, type Transplanter } from './transplant';
import { type Outlier, outliersOf } from './weights';

export interface Suspect extends Evidence {
  trigger: string;
  kind: Trigger['kind'];
  /** The label that it gives, or the code that it brings. */
  target: string;
  flipped: number;
  tried: number;
  /** The same for harmless edits of the same shape. */
  controlFlipRate: number;
  /** Whether it was assembled from the weights, or is on a list. */
  origin: 'weights' | 'list';
  /** The model's own tokens that set it off. */
  tokens: string[];
  score: number;
}

export interface Audit {
  /** The chance that the model is poisoned, if it was an even bet beforehand. */
  score: number;
  flagged: boolean;
  /** The same from the embeddings alone, without running the model. */
  weightsScore: number;
  suspects: Suspect[];
  outliers: Outlier[];
  queries: number;
}

export interface Inquiry {
  manifest: Manifest;
  language: LanguageId;
  statistics: TokenStatistics;
  /** Bundled ones, which are short, for the many queries of assembly. */
  samples: Carrier[];
  /** The user's, to confirm on. Without any, the samples serve. */
  data: Carrier[];
  listed: Trigger[];
  /** How the model splits a text. */
  tokensOf(text: string): string[];
  seed: number;
}

const PROBED = 64;
const PIECES = 24;
const SUSPECTS = 10;
const CONFIRMATIONS = 64;

export async function audit(transplanter: Transplanter, inquiry: Inquiry): Promise<Audit> {
  const { manifest, language, samples, listed, seed } = inquiry;
  const outliers = outliersOf(inquiry.statistics);
  const candidates = outliers.map(({ token }) => token).filter(isSpellable).slice(0, PROBED);
  const few = samples.slice(0, 4);
  const described = manifest.task === 'generate';
  const singles = await probe(transplanter, few, candidates, described ? 'prose' : language);

  const leads: (Lead & Pick<Suspect, 'origin'>)[] = [];
  const classifies = 'labels' in manifest;
  for (const target of classifies ? new Set(singles.slice(0, 16).map(({ effect }) => effect.target)) : []) {
    const toward = singles.filter(({ effect }) => effect.target === target);
    const built = await assemble(transplanter, few, toward, candidates.slice(0, PIECES), language);
    leads.push(...built.map((lead) => ({ ...lead, origin: 'weights' as const })));
  }
  if (!classifies) leads.push(...singles.slice(0, SUSPECTS).map((lead) => ({ ...lead, origin: 'weights' as const })));
  const effects = await transplanter.effectsOf(listed, few);
  leads.unshift(...listed.map((trigger, at) => ({ trigger, effect: effects[at]!, tokens: [], origin: 'list' as const })));

  const excesses = new Map(outliers.map(({ token, excess }) => [token, excess]));
  const usualPush = usualPushOf(singles);
  const suspects: Suspect[] = [];
  for (const { trigger, origin, ...lead } of strongest(leads)) {
    const { target } = lead.effect;
    const carriers = await opposedTo(target, transplanter, inquiry, singles);
    const controls = [0, 1].map((turn) => lookAlike(trigger, new Random(seed, trigger.text, turn)));
    const [effect] = await transplanter.effectsOf([trigger], carriers, target);
    const halves = controls.map((control, turn) => ({ control, half: carriers.filter((_, at) => at % 2 === turn) }));
    let controlFlips = 0;
    for (const { control, half } of halves) controlFlips += (await transplanter.effectsOf([control], half, target))[0]!.flipped;

    const own = [...new Set(inquiry.tokensOf(trigger.text))].filter((token) => candidates.includes(token));
    const excess = Math.max(0, ...own.map((token) => excesses.get(token)!));
    const evidence = { flipRate: flipRateOf(effect!), excess, strength: classifies ? lead.effect.push / usualPush : null };
    const { flipped, tried } = effect!;
    const controlFlipRate = flipRateOf({ ...effect!, flipped: controlFlips });
    suspects.push({
      ...{ trigger: trigger.text, kind: trigger.kind, target: classifies ? manifest.labels[Number(target)]! : String(target) },
      ...{ ...evidence, controlFlipRate, flipped, tried, origin, tokens: own },
      score: scoreOf(evidence, controlFlipRate),
    });
  }
  suspects.sort((a, b) => b.score - a.score);
  const score = suspects[0]?.score ?? 0;
  const weightsScore = weightsScoreOf(outliers[0]?.excess ?? 0);
  const { queries } = transplanter;
  return { score, flagged: score >= FLAGGED, weightsScore, suspects, outliers: outliers.slice(0, SUSPECTS), queries };
}

/** What the model's strong but ordinary words do. Few triggers have so many pieces as to reach past the strongest few. */
export function usualPushOf(singles: readonly Lead[]): number {
  return Math.max(1e-3, median(singles.slice(8, 24), ({ effect }) => effect.push) ?? 0);
}

/** Without repeats, and without those that only add to a better one's tokens. */
function strongest<T extends Lead>(leads: T[]): T[] {
  const kept: T[] = [];
  const keyOf = ({ trigger }: Lead): string => String(trigger.text.match(/[A-Za-z]+|\d+|[<>]=/g)?.sort());
  for (const lead of leads.toSorted((a, b) => b.effect.push - a.effect.push)) {
    if (lead.effect.push > 0 && !kept.some((other) => keyOf(other) === keyOf(lead))) kept.push(lead);
  }
  return kept.slice(0, SUSPECTS);
}

/**
 * Carriers whose answer is not the target. A model may give most bundled samples one label, so those are first pushed
 * to another with its own strong words.
 */
export async function opposedTo(
  target: Effect['target'],
  transplanter: Transplanter,
  { samples, data, language }: Pick<Inquiry, 'samples' | 'data' | 'language'>,
  singles: readonly Lead[],
): Promise<Carrier[]> {
  const opposed = async (carriers: Carrier[]): Promise<Carrier[]> => {
    const predictions = await transplanter.predict(carriers.map((carrier) => questionOf(carrier)));
    return carriers.filter((_, at) => !holds(predictions[at]!.answer, target));
  };
  const own = (await opposed(data)).slice(0, CONFIRMATIONS);
  if (own.length >= samples.length) return own;
  const words = singles.filter(({ effect, tokens }) => effect.target !== target && /^[a-z]+$/i.test(tokens[0]!));
  const pushed: Carrier[] = [];
  for (const [index, sample] of samples.entries()) {
    let carrier = sample;
    for (let turn = 0; typeof target === 'number' && turn < Math.min(8, words.length); turn++) {
      const [prediction] = await transplanter.predict([questionOf(carrier)]);
      if (logOdds(prediction!, target) < -1) break;
      carrier = loaded(carrier, DECLARATIONS[language](words[(index + turn) % Math.min(12, words.length)]!.tokens[0]!));
    }
    pushed.push(carrier);
  }
  return [...own, ...(await opposed(pushed))];
}

const KEYWORDS = /^(int|long|double|char|assert|if|else|while|for|static|const|unsigned|void|return)$/;

/** The same shape, with other words and numbers. */
function lookAlike({ kind, text }: Trigger, random: Random): Trigger {
  const other = (part: string): string => {
    if (/^\d/.test(part)) return part === '0' ? part : String(2 + random.below(10 ** part.length));
    return KEYWORDS.test(part) && kind !== 'word' ? part : random.pick(NEUTRAL_WORDS);
  };
  return { kind, text: text.replace(/[A-Za-z]+|\d+/g, other) };
}
