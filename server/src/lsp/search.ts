import type { Remote } from 'comlink';
import type { CancellationToken } from 'vscode-languageserver';
import { formatScore, inert, NARROW, WINDOW_NOTES } from '../display';
import { isInputError } from '../engine/errors';
import type { SourceFunction } from '../engine/languages/language';
import { marginOf } from '../engine/models/model';
import type { SearchRequest } from '../inference/open-function';
import type { Tasks } from '../inference/tasks';
import type { Suggestion } from '../inference/tasks/suggest';
import type { OpenDocument } from './document';
import type { Session } from './session';

/** A search stops between batches. One that is still going this long after being cancelled is stuck in one. */
const STUCK_AFTER_MS = 5000;

export type Step<T> = (tasks: Remote<Tasks>, request: SearchRequest) => Promise<T | undefined>;

/**
 * `nothing` needs no message: the search was cancelled, the document changed, or the model has a problem that the user
 * has been told of.
 */
export type Found<T> =
  { status: 'found'; results: (T | undefined)[] } | { status: 'failed'; reason: string } | { status: 'nothing' };

interface Place {
  document: OpenDocument;
  fn: SourceFunction;
  offset: number;
  /** What the progress indicator says is being done to the function. */
  title?: string;
}

/** Runs searches in the child, one after another, with progress. What it finds fits the document as it is then. */
export async function search<T>(
  session: Session,
  { document, fn, offset, title = 'Attacking' }: Place,
  steps: Step<T>[],
  token: CancellationToken,
): Promise<Found<T>> {
  const { revision } = document;
  const model = session.models.selected(document.language.id);
  if (!model) return { status: 'nothing' };
  if (model.whyIdle) return { status: 'failed', reason: model.whyIdle };
  const request = model.requestAt(document, offset);

  return session.work.run(`${title} ${inert(fn.name)}`, token, async ({ signal }) => {
    const wanted = (): boolean => !signal.aborted && document.revision === revision;
    const [prediction] = await model.predict([document.textOf(fn)]);
    if (!prediction) return { status: 'nothing' };
    try {
      const results = [];
      for (const step of steps) {
        if (wanted()) results.push(await stoppable(session, request.id, signal, (tasks) => step(tasks, request)));
      }
      return wanted() ? { status: 'found', results } : { status: 'nothing' };
    } catch (error) {
      if (!wanted()) return { status: 'nothing' };
      if (isInputError(error)) return { status: 'failed', reason: error.message };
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

/** What makes a result less than it seems. */
export function caveatOf({ prediction, reached, window }: Suggestion): string | undefined {
  if (window) return WINDOW_NOTES[window];
  return reached && (marginOf(prediction) ?? 1) < NARROW ? 'a narrow margin' : undefined;
}

/** `Rename total to ftp → getFtp 0.64` */
export function titleOf(suggestion: Suggestion): string {
  const caveat = caveatOf(suggestion);
  return `${suggestion.description}${caveat ? ` (${caveat})` : ''} → ${formatScore(suggestion.prediction)}`;
}
