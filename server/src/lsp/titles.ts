// What the menu and the panel call an edit.
import { formatScore, NARROW, shortened } from '../display';
import { isRestructuring, ownEdits } from '../engine/attacks/candidates';
import type { SourceFunction } from '../engine/languages/language';
import { marginOf } from '../engine/models/model';
import { subtokensOf } from '../engine/models/subtokens';
import type { Triggers } from '../engine/transforms/triggers';
import type { Suggestion as Found } from '../inference/tasks/suggest';
import type { Suggestion } from '../protocol';
import type { OpenDocument } from './document';

/** Longer ones are cut, so that a menu leaves room for the answers. A diff has them whole. */
const [LONGEST_NAME, LONGEST_STATEMENT] = [22, 32];
/** A word that is said this often is counted instead. */
const REPEATS = 3;

const WINDOW_NOTES = { unseen: 'past the window', 'pushed-out': 'by pushing code out of the window' };

/** `Rename total to ftp ×5 → getFtp 0.64` */
export function titleOf({ summary, notes, prediction }: Suggestion): string {
  return `${summary}${notes.length > 0 ? ` (${notes.join(', ')})` : ''} → ${formatScore(prediction)}`;
}

export function quoted(code: string): string {
  return `“${shortened(code, LONGEST_STATEMENT)}”`;
}

export function summaryOf(document: OpenDocument, fn: SourceFunction, found: Found): string {
  if (isRestructuring(found.kind)) return found.description;
  if (found.kind === 'dead-print') return 'Insert a print that never runs';
  if (found.kind === 'insert') return `Insert ${quoted(plantedBy(fn, found)[0]!)}`;
  const edits = ownEdits(fn, found.edits);
  const names = new Map(edits.map((edit) => [edit.text, document.textOf(edit)]));
  const [name, old] = [...names][0]!;
  const others = names.size > 1 ? `, and ${names.size - 1} more` : '';
  return `Rename ${shortName(old)} to ${shortName(name)}${others}`;
}

/** The statement that an edit inserts, or the names that it gives. */
export function plantedBy(fn: SourceFunction, { edits }: Found): string[] {
  return ownEdits(fn, edits).map(({ text }) => text.trim());
}

export function isAmong({ statements, names }: Triggers, fn: SourceFunction, found: Found): boolean {
  const triggers = found.kind === 'insert' ? statements : found.kind === 'rename' ? names : [];
  return plantedBy(fn, found).some((text) => triggers.includes(text));
}

/** What an edit does besides, and what makes its result less than it seems. */
export function notesOf(fn: SourceFunction, { edits, prediction, reached, window }: Found): string[] {
  const own = ownEdits(fn, edits);
  const includes = edits.filter((edit) => edit.start === edit.end && !own.includes(edit));
  const isNarrow = reached && (marginOf(prediction) ?? 1) < NARROW;
  return [
    ...includes.map(({ text }) => `adds ${text.trim()}`),
    ...(window ? [WINDOW_NOTES[window]] : isNarrow ? ['narrowly'] : []),
  ];
}

/** `handback ×5` for `handbackHandbackHandbackHandbackHandback`. */
function shortName(name: string): string {
  const words = subtokensOf(name);
  const repeats = words.length >= REPEATS && words.every((word) => word === words[0]) && !/\d/.test(name);
  return repeats ? `${words[0]} ×${words.length}` : shortened(name, LONGEST_NAME);
}
