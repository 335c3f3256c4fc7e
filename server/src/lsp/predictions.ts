import type { SourceFunction } from '../engine/languages/language';
import type { Score } from '../protocol';
import type { ActiveModel } from './active-model';
import type { OpenDocument } from './document';

/**
 * The functions that a model can be shown. One past the limits would fail its whole batch, and be taken for a fault of
 * the model. A text that the model has answered before needs no check.
 */
export function showable(document: OpenDocument, model: ActiveModel, functions: SourceFunction[]): SourceFunction[] {
  return functions.filter(
    (fn) => fn.kind === 'function' && (model.knows(document.textOf(fn)) || document.variablesOf(fn) !== undefined),
  );
}

export function scoreOf({ label, probability }: Score): Score {
  return { label, probability };
}
