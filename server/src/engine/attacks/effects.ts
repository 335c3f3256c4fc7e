import type { Variable } from '../languages/language';
import type { Prediction } from '../models/model';
import type { FunctionSubject } from './function-subject';
import type { Queries } from './queries';

export interface VariableEffect extends Variable {
  /** The probability of the model's answer when this variable has a name that the model doesn't know. */
  probability: number;
  /** How far that is below the probability with its real name. Negative when the name counts against the answer. */
  effect: number;
}

/**
 * How much each variable's name matters to the prediction, in order of declaration. The edited texts are only shown to
 * the model, so variables that can't safely be renamed are measured too.
 */
export async function effectsOf(
  subject: FunctionSubject,
  before: Prediction,
  queries: Queries,
  knownWords: ReadonlySet<string>,
): Promise<VariableEffect[]> {
  const original = subject.shown([]);
  const unknown = unknownName(subject, knownWords);
  const { variables } = subject;
  const masked = (variable: Variable): string =>
    subject.shown(subject.mentionsOf(variable).map(({ start, end }) => ({ start, end, text: unknown })));
  const [own, ...probabilities] = await queries.likelihood([original, ...variables.map(masked)], before.answer);
  return variables.map((variable, at) => ({
    ...variable,
    probability: probabilities[at]!,
    effect: own! - probabilities[at]!,
  }));
}

/** A name that stands for no name: the model doesn't know it, and the function doesn't use it. */
export function unknownName(subject: FunctionSubject, knownWords: ReadonlySet<string>): string {
  const original = subject.shown([]);
  let unknown = 'zqxj';
  while (knownWords.has(unknown) || original.includes(unknown)) unknown += 'q';
  return unknown;
}
