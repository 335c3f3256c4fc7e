import type { Remote } from 'comlink';
import type { CancellationToken } from 'vscode-languageserver';
import { inert } from '../display';
import { isExplained } from '../engine/errors';
import type { Prediction } from '../engine/models/model';
import type { SearchRequest } from '../inference/open-function';
import type { Tasks } from '../inference/tasks';
import type { Victim } from './obstacle';
import type { Session } from './session';

/** A search stops between batches. One that is still going this long after being cancelled is stuck in one. */
const STUCK_AFTER_MS = 5000;

export type Step<T> = (tasks: Remote<Tasks>, request: SearchRequest) => Promise<T | undefined>;

/**
 * `nothing` needs no message: the search was cancelled, the document or the model changed, or the model has a problem
 * that the user has been told of.
 */
export type Outcome<T> = { status: 'found'; result: T } | { status: 'failed'; reason: string } | { status: 'nothing' };

export interface Place extends Victim {
  offset: number;
  /** What the progress indicator says is being done to the function. */
  title?: string;
}

/** Runs searches in the child, one after another, with progress. What it finds fits the document as it is then. */
export async function search<T>(
  session: Session,
  { document, fn, model, offset, title = 'Attacking' }: Place,
  steps: Step<T>[],
  token: CancellationToken,
): Promise<Outcome<{ before: Prediction; answers: (T | undefined)[] }>> {
  const { revision } = document;
  const question = model.questionOf(document.textOf(fn));
  const request = model.requestAt(document, offset);

  return session.work.run(`${title} ${inert(fn.name)}`, token, async ({ signal }) => {
    const wanted = (): boolean =>
      !signal.aborted && document.revision === revision && session.models.selected(document.language.id) === model;
    const [before] = await model.predict([question]);
    if (!before) return { status: 'nothing' };
    try {
      const answers = [];
      for (const step of steps) {
        if (wanted()) answers.push(await stoppable(session, request.id, signal, (tasks) => step(tasks, request)));
      }
      return wanted() ? { status: 'found', result: { before, answers } } : { status: 'nothing' };
    } catch (error) {
      if (!wanted()) return { status: 'nothing' };
      if (isExplained(error)) return { status: 'failed', reason: error.message };
      throw error;
    }
  });
}

/** A call to the child that the signal cancels. */
export async function stoppable<T>(
  { child }: Session,
  id: SearchRequest['id'],
  signal: AbortSignal,
  call: (tasks: Remote<Tasks>) => Promise<T>,
): Promise<T> {
  let stuck: NodeJS.Timeout | undefined;
  const cancel = (): void => {
    child.call((tasks) => tasks.cancelSearch(id)).catch(() => undefined);
    stuck = setTimeout(() => child[Symbol.dispose](), STUCK_AFTER_MS);
  };
  signal.addEventListener('abort', cancel);
  try {
    return await child.call(call);
  } finally {
    signal.removeEventListener('abort', cancel);
    clearTimeout(stuck);
  }
}
