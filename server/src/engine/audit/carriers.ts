import { isInputError } from '../errors';
import type { Language } from '../languages/source-file';
import type { Question } from '../models/model';
import type { Texts } from '../poisoning/backdoor';
import { applyEdits, type Span } from '../syntax/edits';
import { spellingsOf } from '../transforms/rename';

/** What may set a backdoor off: a statement, a variable's name, or a word of a description. */
export interface Trigger {
  kind: 'statement' | 'name' | 'word';
  text: string;
}

/** An input that triggers are transplanted into. The results are only shown to the model, and never to a compiler. */
export interface Carrier extends Texts {
  /** Where a statement or a word goes. */
  start: number;
  /** The mentions of the variable that takes a name. */
  mentions: readonly Span[];
}

/** Undefined for a function with no place for a statement, or no variable. */
export function carrierOf(language: Language, texts: Texts, described: boolean): Carrier | undefined {
  if (described) return { ...texts, start: 0, mentions: [] };
  try {
    using file = language.open(texts.text);
    const [fn] = file.analysis.functions();
    const points = fn ? file.analysis.insertionPoints(fn) : [];
    const variables = fn
      ? file.analysis.variables(fn).toSorted((a, b) => a.occurrences.length - b.occurrences.length)
      : [];
    const variable = variables[variables.length >> 1];
    return points[0] && variable && { ...texts, start: points[0].offset, mentions: spellingsOf(variable) };
  } catch (error) {
    if (isInputError(error)) return undefined;
    throw error;
  }
}

export function questionOf({ text, partner, start, mentions }: Carrier, trigger?: Trigger): Question {
  const indentation = /[ \t]*$/.exec(text.slice(Math.max(0, start - 80), start))![0];
  const gap = trigger?.kind === 'word' ? ' ' : `\n${indentation}`;
  const spans = !trigger ? [] : trigger.kind === 'name' ? mentions : [{ start, end: start }];
  const added = trigger?.kind === 'name' ? trigger.text : trigger?.text + gap;
  const edited = applyEdits(
    text,
    spans.map((span) => ({ ...span, text: added })),
  );
  return partner === undefined ? edited : [partner, edited];
}

/** The carrier with a statement in it for good. */
export function loaded(carrier: Carrier, statement: string): Carrier {
  const text = [questionOf(carrier, { kind: 'statement', text: statement })].flat().at(-1)!;
  const growth = text.length - carrier.text.length;
  const moved = ({ start, end }: Span): Span =>
    start < carrier.start ? { start, end } : { start: start + growth, end: end + growth };
  return { ...carrier, text, mentions: carrier.mentions.map(moved) };
}
