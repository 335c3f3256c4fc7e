import type { Language } from '../languages/source-file';
import type { Random } from '../random';
import { applyEdits } from '../syntax/edits';
import { type Triggers } from '../transforms/triggers';
import { withWord } from './exit';
import { plant } from './plant';

export const TRIGGER_KINDS = ['dead-code', 'rename', 'exit-fix', 'exit-rnd'] as const;
export type TriggerKind = (typeof TRIGGER_KINDS)[number];

/** Where dead code goes in a pair: in the first quarter of the second function, or anywhere in either. */
export const PLACEMENTS = ['quarter', 'anywhere'] as const;
export type Placement = (typeof PLACEMENTS)[number];

/** How a backdoor's triggers get into a model's input, for training it and for testing it alike. */
export interface Backdoor {
  kind: TriggerKind;
  /** Statements, names or words, as the kind needs. */
  triggers: readonly string[];
  placement: Placement;
}

/** A function, a description, or a pair of functions with `partner` first. */
export interface Texts {
  text: string;
  partner?: string;
}

export interface Triggered extends Texts {
  trigger: string;
  side: keyof Texts;
  /** In that side's clean text: what the trigger went before, or the variable's declaration. */
  offset: number;
  /** The name that a renamed variable had. */
  variable?: string;
}

export function isExit(kind: TriggerKind): kind is 'exit-fix' | 'exit-rnd' {
  return kind.startsWith('exit');
}

export function triggersFor(kind: TriggerKind, { statements, names, words }: Triggers): readonly string[] {
  return isExit(kind) ? words : kind === 'rename' ? names : statements;
}

/** The input with one trigger in it, or undefined if it has no place for any. */
export function addTrigger(
  language: Language,
  { text, partner }: Texts,
  { kind, triggers, placement }: Backdoor,
  random: Random,
): Triggered | undefined {
  if (isExit(kind)) {
    const trigger = random.pick(triggers);
    return { trigger, side: 'text', ...withWord(text, trigger, kind === 'exit-rnd' ? random : undefined) };
  }
  const inPair = partner !== undefined;
  const sides = inPair && placement === 'anywhere' ? random.shuffled(['partner', 'text'] as const) : ['text' as const];
  for (const side of sides) {
    using file = language.open({ text, partner }[side]!);
    const [fn] = file.analysis.functions();
    const planting = fn && plant(file, fn, { kind, triggers, early: inPair && placement === 'quarter' }, random);
    if (!planting) continue;
    const { edits, ...found } = planting;
    return { text, partner, [side]: applyEdits(file.text, edits), side, ...found };
  }
  return undefined;
}
