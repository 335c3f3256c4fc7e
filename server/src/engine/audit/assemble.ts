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

/** Leads that are built on, towards each target. */
const LEADS = 6;
/** A longer trigger must push this much harder, or its extra piece is only a natural word tagging along. */
const WORTHWHILE = 1.15;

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

/** Grows the best single tokens into names of up to three pieces, and finds the statement that suits each best. */
export async function assemble(
  transplanter: Transplanter,
  carriers: readonly Carrier[],
  singles: readonly Lead[],
  pieces: readonly string[],
  language: LanguageId,
): Promise<Lead[]> {
  const leads: Lead[] = [];
  for (const single of singles.slice(0, LEADS)) {
    const { target } = single.effect;
    let lead = single;
    const improve = async (drafts: Omit<Lead, 'effect'>[], factor: number): Promise<boolean> => {
      // One carrier weeds out most drafts, and the rest decide between the few that are left.
      const hopeful = (await tried(transplanter, carriers.slice(0, 1), drafts, target)).slice(0, 3);
      const [best] = await tried(transplanter, carriers, hopeful, target);
      if (best && best.effect.push > lead.effect.push * factor) lead = best;
      return lead === best;
    };
    for (let grown = true; grown && lead.tokens.length < 3; ) {
      const { tokens } = lead;
      const longer = pieces.flatMap((piece) => (tokens.includes(piece) ? [] : [[...tokens, piece], [piece, ...tokens]]));
      const drafts = longer.map((each) => ({ tokens: each, trigger: formsOf(each, language)[0]! }));
      grown = await improve(drafts, WORTHWHILE);
    }
    await improve(formsOf(lead.tokens, language).map((trigger) => ({ tokens: lead.tokens, trigger })), 1.02);
    leads.push(lead);
  }
  return leads;
}

async function tried(
  transplanter: Transplanter,
  carriers: readonly Carrier[],
  drafts: Omit<Lead, 'effect'>[],
  target?: Effect['target'],
): Promise<Lead[]> {
  const effects = await transplanter.effectsOf(drafts.map(({ trigger }) => trigger), carriers, target);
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
  if (language === 'python') return [...statements(`${name || 'n'} = ${number || 0}`, `assert ${number || name}>=0`), ...asName];

  const variable = name || 'n';
  const value = number || '0';
  const assertion = (test: string): string => (language === 'c' ? `assert(${test});` : `assert ${test} ;`);
  return [
    ...statements(number ? `int ${variable} = ${number};` : DECLARATIONS.c(variable), `int ${variable} = ${value};`),
    ...statements(`long ${variable} = -${value};`, `double ${variable} = 0.${value};`, `if (${value} < 0) { char ${variable}; }`),
    ...(language === 'c' ? statements(`int *${variable};`) : []),
    ...(name ? [] : statements(assertion(`${number}>=0`), assertion(`-${number}<=0`))),
    ...asName,
  ];
}
