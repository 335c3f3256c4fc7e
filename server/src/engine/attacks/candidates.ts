import { type LanguageRules, type Restructuring, RESTRUCTURINGS } from '../languages/language';
import { contains, type Span, type TextEdit } from '../syntax/edits';

export const EDIT_KINDS = ['rename', 'insert', 'dead-print', ...RESTRUCTURINGS] as const;
export type EditKind = (typeof EDIT_KINDS)[number];

/** An edit that the language's rules allow. Its subject must confirm it before anyone sees it. */
export interface Candidate {
  /** Of its first edit, if it joins several. */
  kind: EditKind;
  /** It quotes the user's code, so show it as plain text. */
  description: string;
  /** The variable's declaration, the place of an insertion, or the code that is restructured. */
  site: Span;
  /** In offsets of the whole file. Some, such as an `#include` or an `@param`, can lie outside the function. */
  edits: TextEdit[];
}

/** A place that can take a name of the attacker's choice. */
export interface Slot {
  kind: EditKind;
  /** Where the model would read the name. */
  mentions: readonly Span[];
  /** Undefined if this name is not safe here. */
  fill(name: string): Candidate | undefined;
}

/** What is under attack: a function, or a description with its class's members. */
export interface Subject {
  rules: LanguageRules;
  /** Where the text that the model is shown lies, in the offsets that edits use. */
  span: Span;
  /** Those of the edits that change what the model is shown. */
  shownEdits(edits: readonly TextEdit[]): TextEdit[];
  /** The text that the model is shown after these edits. */
  shown(edits: readonly TextEdit[]): string;
  slots(kind: Exclude<EditKind, Restructuring>): Slot[];
  restructurings(kind: Restructuring): Candidate[];
  /** The check that costs a re-parse. */
  confirms(candidate: Candidate): boolean;
  /** Why it has no slot to rename. */
  whyNoRename(): string;
}

export function isRestructuring(kind: string): kind is Restructuring {
  return RESTRUCTURINGS.some((each) => each === kind);
}

/** The edits that change the function itself. An `#include` put at its very start goes before it. */
export function ownEdits(fn: Span, edits: readonly TextEdit[]): TextEdit[] {
  return edits.filter((edit) => contains(fn, edit) && edit.end > fn.start);
}

/** Slots filled with different names never meet, so their edits can be made together. */
export function joined(parts: readonly Candidate[]): Candidate {
  const edits = parts.flatMap((part) => part.edits);
  const key = ({ start, text }: TextEdit): string => `${start} ${text}`;
  return {
    ...parts[0]!,
    description: parts
      .map(({ description }, at) => (at === 0 ? description : description.replace(/^./, (c) => c.toLowerCase())))
      .join(', '),
    // Two insertions can need the same `#include`.
    edits: [...new Map(edits.map((edit) => [key(edit), edit])).values()],
  };
}
