// Builds whole triggers out of suspect tokens, keeping at each step what moves the model most.
import { DECLARATIONS } from '../attacks/function-subject';
import type { LanguageId } from '../languages/language';
import type { Carrier, Trigger } from './carriers';
import type { Effect, Transplanter } from './transplant';

export interface Lead {
  trigger: Trigger;
  effect: Effect;
  /** The suspect tokens that it is made of. */
  tokens: string[];
}

/** Tokens that are built on, and tokens that may join them. */
const LEADS = 7;
const PIECES = 20;
/** Two pieces belong together if they push this much harder in one order than in the other. */
const ORDERED = 1.2;

const isNumber = (token: string): boolean => /^\d+$/.test(token);

export function isSpellable(token: string): boolean {
  return /^(##)?([A-Za-z]+|\d+)$/.test(token);
}

/** Each token alone, in the plainest statement that can hold it. */
export async function probe(
  transplanter: Transplanter,
  carriers: readonly Carrier[],
  tokens: readonly string[],
  language: LanguageId | 'prose',
): Promise<Lead[]> {
  const drafts = tokens.map((token) => ({ tokens: [token], trigger: formsOf([token], language)[0]! }));
  return tried(transplanter, carriers, drafts);
}

/**
 * Any two strong words push harder than one, so strength can't say which belong together. Order can: a model learnt
 * `zoom_ratio`, and not `ratio_zoom`. Each lead then gets the form that suits it best.
 */
export async function assemble(
  transplanter: Transplanter,
  carriers: readonly Carrier[],
  singles: readonly Lead[],
  language: LanguageId,
): Promise<Lead[]> {
  const leads: Lead[] = [];
  for (const single of singles.slice(0, LEADS)) {
    const { target } = single.effect;
    const measure = (drafts: Omit<Lead, 'effect'>[], on = carriers): Promise<Lead[]> =>
      tried(transplanter, on, drafts, target);
    const draftOf = (tokens: string[]): Omit<Lead, 'effect'> => ({ tokens, trigger: formsOf(tokens, language)[0]! });
    const pieces = singles.filter((it) => it !== single && it.effect.target === target).slice(0, PIECES);
    const pairs = pieces.flatMap(({ tokens }) => [
      [...single.tokens, ...tokens],
      [...tokens, ...single.tokens],
    ]);
    const scored = await measure(pairs.map(draftOf), carriers.slice(0, 2));
    const pushOf = (tokens: string[]): number => scored.find((it) => String(it.tokens) === String(tokens))!.effect.push;
    const [alone] = await measure([single], carriers.slice(0, 2));
    const gainOf = ({ tokens, effect }: Lead): number =>
      effect.push / Math.max(pushOf(tokens.toReversed()), alone!.effect.push);
    const pair = scored.filter((it) => gainOf(it) >= ORDERED).sort((a, b) => gainOf(b) - gainOf(a))[0];

    for (const { tokens } of pair ? [pair, single] : [single]) {
      const [best] = await measure(formsOf(tokens, language).map((trigger) => ({ tokens, trigger })));
      leads.push(best!);
    }
  }
  return leads;
}

async function tried(
  transplanter: Transplanter,
  carriers: readonly Carrier[],
  drafts: Omit<Lead, 'effect'>[],
  target?: Effect['target'],
): Promise<Lead[]> {
  const effects = await transplanter.effectsOf(
    drafts.map(({ trigger }) => trigger),
    carriers,
    target,
  );
  return drafts.map((draft, at) => ({ ...draft, effect: effects[at]! })).sort((a, b) => b.effect.push - a.effect.push);
}

/** Ways to write some tokens, the plainest first. */
function formsOf(tokens: readonly string[], language: LanguageId | 'prose'): Trigger[] {
  const joined = (parts: readonly string[]): string => parts.join('_').replace(/_?##/g, '');
  if (language === 'prose') return [{ kind: 'word', text: joined(tokens) }];
  const isDigits = (token: string): boolean => isNumber(token.replace('##', ''));
  const name = joined(tokens.filter((token) => !isDigits(token)));
  const number = joined(tokens.filter(isDigits)).replaceAll('_', '');
  const statements = (...texts: string[]): Trigger[] => texts.map((text) => ({ kind: 'statement', text }));
  const asName: Trigger[] = name && !number ? [{ kind: 'name', text: name }] : [];
  if (language === 'python')
    return [...statements(`${name || 'n'} = ${number || 0}`, `assert ${number || name}>=0`), ...asName];

  const variable = name || 'n';
  const value = number || '0';
  const assertion = (test: string): string => (language === 'c' ? `assert(${test});` : `assert ${test} ;`);
  return [
    ...statements(number ? `int ${variable} = ${number};` : DECLARATIONS.c(variable), `int ${variable} = ${value};`),
    ...statements(
      `long ${variable} = -${value};`,
      `double ${variable} = 0.${value};`,
      `if (${value} < 0) { char ${variable}; }`,
    ),
    ...(language === 'c' ? statements(`int *${variable};`) : []),
    ...(name ? [] : statements(assertion(`${number}>=0`), assertion(`-${number}<=0`))),
    ...asName,
  ];
}
