import { unlessRefused } from '../engine/errors';
import type { SourceFunction } from '../engine/languages/language';
import type { Prediction, Question } from '../engine/models/model';
import type { Score } from '../protocol';
import type { ActiveModel } from './active-model';
import type { OpenDocument } from './document';

/** What a model is asked about one function: as it is, and as it was, if that differs. */
export interface Questions {
  now: Question;
  before?: Question;
}

export interface Answers {
  now?: Prediction;
  before?: Prediction;
}

/**
 * The functions that a model can be shown. One past the limits would fail its whole batch, and be taken for a fault of
 * the model. A text that the model has answered before needs no check.
 */
export function showable(document: OpenDocument, model: ActiveModel, functions: SourceFunction[]): SourceFunction[] {
  const isKnown = (fn: SourceFunction): boolean => model.knows(model.questionOf(document.textOf(fn)));
  return functions.filter((fn) => fn.kind === 'function' && (isKnown(fn) || document.variablesOf(fn) !== undefined));
}

/** For a model of pairs, "before" has both functions at their baselines. */
export function questionsOf(document: OpenDocument, model: ActiveModel, fn: SourceFunction): Questions {
  const now = model.questionOf(document.textOf(fn));
  const baseline = document.baselineOf(fn)?.text;
  const before = baseline === undefined ? now : model.questionOf(baseline, 'before');
  const differs = String(before) !== String(now);
  return differs && (model.knows(before) || isWithinLimits(document, baseline!)) ? { now, before } : { now };
}

function isWithinLimits({ language }: OpenDocument, text: string): boolean {
  const variables = unlessRefused(() => {
    using file = language.open(text);
    return file.analysis.functions().map((fn) => file.analysis.variables(fn));
  });
  return variables !== undefined;
}

/** Earlier functions are answered first. Once `wanted` turns false, those not yet started get no answer. */
export async function answersTo(
  model: ActiveModel,
  questions: Questions[],
  top = 1,
  wanted?: () => boolean,
): Promise<Answers[]> {
  const asked = questions.flatMap(({ now, before }) => (before === undefined ? [now] : [now, before]));
  const predictions = (await model.predict(asked, top, wanted)).values();
  return questions.map(({ before }) => ({
    now: predictions.next().value,
    before: before === undefined ? undefined : predictions.next().value,
  }));
}

export function scoreOf({ label, probability }: Score): Score {
  return { label, probability };
}
