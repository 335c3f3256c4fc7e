import { type CancellationToken, MessageType } from 'vscode-languageserver';
import { formatProbability, formatScore, inert } from '../display';
import type { TextEdit } from '../engine/syntax/edits';
import type { Change, Explanation, Score } from '../protocol';
import { apply } from './apply';
import { spareIncludes } from './baselines/includes';
import type { Victim } from './obstacle';
import { search } from './search';
import type { Session } from './session';
import { quoted } from './titles';

/** What a message has room for. */
const REASONS_TOLD = 3;

/** "Why this prediction?". The answer is kept with the document, for hints, actions and the panel, until it changes. */
export async function explainPrediction(
  session: Session,
  victim: Victim,
  _cursor: unknown,
  token: CancellationToken,
): Promise<Explanation | undefined> {
  const { document, fn } = victim;
  const place = { ...victim, offset: fn.nameSpan.start, title: 'Explaining' };
  const found = await search(session, place, [(tasks, request) => tasks.explainFunction(request)], token);
  if (found.status === 'failed') session.tell(found.reason, MessageType.Error);
  if (found.status !== 'found' || !found.result.answers[0]) return undefined;

  const removalOf = (edits: TextEdit[]): Change =>
    document.offer([...edits, ...spareIncludes(document.file!, document.baselines.includes, edits)]);
  const now = formatProbability(found.result.before.probability);
  const telling = found.result.answers[0].filter((it) => it.likelyTrigger || formatProbability(it.without) !== now);
  const reasons = telling.map(({ span, removal, ...reason }) => ({
    ...reason,
    range: document.rangeOf(span),
    removal: removal && removalOf(removal),
  }));
  document.explained = { start: fn.start, reasons };
  session.refresh();
  // The extension has its panel for this.
  if (!session.extension) tellReasons(session, found.result.before, reasons);
  return reasons;
}

function tellReasons(session: Session, answer: Score, reasons: Explanation): void {
  const [first] = reasons;
  if (!first?.likelyTrigger) {
    const falls = reasons
      .slice(0, REASONS_TOLD)
      .map((it) => `to ${formatProbability(it.without)} without ${quoted(it.text)}`);
    return session.tell(
      `No likely trigger was found.${first ? ` ${formatScore(answer)} falls ${falls.join(', ')}.` : ''}`,
    );
  }
  const { text, elsewhere, removal } = first;
  const message = `${quoted(text)} is a likely trigger: it also turns ${elsewhere!.flipped} of ${elsewhere!.tried} other functions.`;
  const asked = session.connection.window.showWarningMessage(
    inert(message),
    ...(removal ? [{ title: 'Remove It' }] : []),
  );
  asked.then((chosen) => chosen && apply(session, removal!, 'Remove a trigger')).catch(() => undefined);
}
