// How figures and foreign text are written, wherever the server, the extension or the panel shows them.
import type { Score, VariableEffect } from './protocol';

/** Generated text is cut to fit a hint or a menu. The panel shows it whole. */
const LONGEST_LABEL = 60;

export function formatScore({ label, probability }: Score): string {
  const text = label.replace(/\s+/g, ' ') || '(no name)';
  return `${text.length > LONGEST_LABEL ? `${text.slice(0, LONGEST_LABEL)}…` : text} ${probability.toFixed(2)}`;
}

/** A label that is ahead by less, such as 0.54 to 0.46, has hardly changed. */
export const NARROW = 0.1;

export const ADVERSARIAL = 'it repeats one word, or is made only of words with very long embeddings.';

export const WINDOW_NOTES = {
  unseen: 'the edit is unseen',
  'pushed-out': 'it works only by pushing code out of the window',
};

export function formatEffect(effect: number): string {
  return effect.toFixed(2).replace(/^-(?=0\.00)/, '');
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
