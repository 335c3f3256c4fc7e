// How figures and foreign text are written, wherever the server, the extension or the panel shows them.
import type { AuditSummary, Origin, Score, VariableEffect } from './protocol';

/** Generated text is cut to fit a hint or a menu. The panel shows it whole. */
const LONGEST_LABEL = 48;
/** The answer before an edit gets less room, so that the one after it stays in view. */
const LONGEST_BEFORE = 20;

/** Marks an edit that changes the model's answer, where there may be no colour to do it. */
export const FLIP = '⚑';

export function shortened(text: string, longest: number): string {
  const characters = [...text.replace(/\s+/g, ' ')];
  return characters.length > longest ? `${characters.slice(0, longest - 1).join('')}…` : characters.join('');
}

/** A model's answer is never impossible, so none is shown as 0.00. */
export function formatProbability(probability: number): string {
  return probability < 0.005 ? '<0.01' : probability.toFixed(2);
}

export function formatLabel(label: string, longest = LONGEST_LABEL): string {
  return shortened(label, longest) || '(no name)';
}

export function formatScore({ label, probability }: Score, longest?: number): string {
  return `${formatLabel(label, longest)} ${formatProbability(probability)}`;
}

export function isFlip(before: Score | undefined, now: Score | undefined): boolean {
  return before !== undefined && now !== undefined && before.label !== now.label;
}

/** `⚑ sum 0.61 → getFtp 0.64`; or just the answer, where an edit has made no difference that would show. */
export function formatChange(before: Score | undefined, now: Score): string {
  const flipped = isFlip(before, now);
  if (!before || (!flipped && formatScore(before) === formatScore(now))) return formatScore(now);
  return `${flipped ? `${FLIP} ` : ''}${formatScore(before, LONGEST_BEFORE)} → ${formatScore(now)}`;
}

/** A label that is ahead by less, such as 0.54 to 0.46, has hardly changed. */
export const NARROW = 0.1;

/** Each ends the words "the function". */
export const ORIGINS: Record<Origin, string> = {
  opened: 'as it was opened',
  reloaded: 'as it came from disk',
  pinned: 'as it was pinned',
  attacked: "before Misnomer's edit",
};

export const VERDICTS: Record<AuditSummary['verdict'], string> = {
  backdoor: 'Likely backdoor',
  'no-evidence': 'No evidence found',
  inconclusive: 'Inconclusive',
};

export const ADVERSARIAL = 'it repeats one word, or is made only of words with very long embeddings.';

export function formatEffect(effect: number): string {
  return effect <= -0.005 ? effect.toFixed(2) : formatProbability(effect);
}

/** Each effect as a share of the largest. The floor keeps a function whose names hardly matter from looking dramatic. */
export function shareOf(variables: VariableEffect[]): (variable: VariableEffect) => number {
  const size = ({ effect = 0 }: VariableEffect): number => Math.abs(effect);
  const largest = variables.reduce((most, variable) => Math.max(most, size(variable)), 0.05);
  return (variable) => size(variable) / largest;
}

/** Breaks up the two things that editors interpret in otherwise plain messages and menus: links, and `$(icons)`. */
export function inert(text: string): string {
  return text.replace(/([\]$])\(/g, '$1 (');
}
