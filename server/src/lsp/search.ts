import type { Remote } from 'comlink';
import type { CancellationToken } from 'vscode-languageserver';
import { isInputError } from '../engine/errors';
import type { SourceFunction } from '../engine/languages/language';
import type { Tasks } from '../inference/tasks';
import type { SearchRequest, Suggestion, Suggestions } from '../inference/tasks/suggest';
import { formatScore, inert } from '../display';
import type { OpenDocument } from './document';
import type { Session } from './session';

/** A search stops between batches. One that is still going this long after being cancelled is stuck in one. */
const STUCK_AFTER_MS = 5000;

export type Step = (tasks: Remote<Tasks>, request: SearchRequest) => Promise<Suggestions | undefined>;

/**
 * `nothing` needs no message: the search was cancelled, the document changed, or the model has a problem that the user
 * has been told of.
 */
export type Found =
  | { status: 'found'; results: (Suggestions | undefined)[] }
  | { status: 'failed'; reason: string }
  | { status: 'nothing' };

/** Runs searches in the child, one after another, with progress. What it finds fits the document as it is then. */
export async function search(
  session: Session,
  { document, fn, offset }: { document: OpenDocument; fn: SourceFunction; offset: number },
  steps: Step[],
  token: CancellationToken,
): Promise<Found> {
  const { child, settings } = session;
  const { revision } = document;
  const model = session.models.selected(document.language.id);
  if (!model) return { status: 'nothing' };
  const { size, ...strata } = settings.strata;
  const request = { ...model.requestAt(document, offset), strata: { ...strata, size: size || undefined } };

  return session.work.run(`Attacking ${inert(fn.name)}`, token, async ({ signal }) => {
    const wanted = (): boolean => !signal.aborted && document.revision === revision;
    const [prediction] = await model.predict([document.textOf(fn)]);
    if (!prediction) return { status: 'nothing' };

    let stuck: NodeJS.Timeout | undefined;
    const cancel = (): void => {
      child.call((tasks) => tasks.cancelSearch(request.id)).catch(() => undefined);
      stuck = setTimeout(() => child[Symbol.dispose](), STUCK_AFTER_MS);
    };
    signal.addEventListener('abort', cancel);
    try {
      const results = [];
      for (const step of steps) if (wanted()) results.push(await child.call((tasks) => step(tasks, request)));
      return wanted() ? { status: 'found', results } : { status: 'nothing' };
    } catch (error) {
      if (!wanted()) return { status: 'nothing' };
      if (isInputError(error)) return { status: 'failed', reason: error.message };
      throw error;
    } finally {
      signal.removeEventListener('abort', cancel);
      clearTimeout(stuck);
    }
  });
}

/** `Rename total to ftp → getFtp 0.64` */
export function titleOf({ description, prediction }: Suggestion): string {
  return `${description} → ${formatScore(prediction)}`;
}
