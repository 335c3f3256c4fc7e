import { type CancellationToken, MessageType } from 'vscode-languageserver';
import { inert } from '../display';
import type { SourceFunction } from '../engine/languages/language';
import type { Explanation } from '../protocol';
import type { OpenDocument } from './document';
import { search } from './search';
import type { Session } from './session';

/** "Why this prediction?". The answer is kept with the document, for hints, actions and the panel, until it changes. */
export async function explainPrediction(
  session: Session,
  document: OpenDocument,
  fn: SourceFunction,
  _cursor: unknown,
  token: CancellationToken,
): Promise<Explanation | undefined> {
  const place = { document, fn, offset: fn.nameSpan.start, title: 'Explaining' };
  const found = await search(session, place, [(tasks, request) => tasks.explainFunction(request)], token);
  if (found.status === 'failed') session.tell(found.reason, MessageType.Error);
  if (found.status !== 'found' || !found.results[0]) return undefined;

  const reasons = found.results[0].map(({ span, removal, ...reason }) => ({
    ...reason,
    range: document.rangeOf(span),
    removal: removal && document.changeOf(removal),
  }));
  document.explained = { start: fn.start, reasons };
  session.refresh();
  const [first] = reasons;
  // The extension has its panel for this.
  if (session.extension) return reasons;
  if (first?.likelyTrigger) {
    const { flipped, tried } = first.elsewhere!;
    const message = inert(`${first.text} is a likely trigger: it also turns ${flipped} of ${tried} other functions.`);
    const choices = first.removal ? [{ title: 'Remove It' }] : [];
    const asked = session.connection.window.showWarningMessage(message, ...choices);
    asked.then((chosen) => chosen && session.apply(first.removal!, 'Remove a trigger')).catch(() => undefined);
  } else {
    const leans = reasons.slice(0, 3).map(({ text, without }) => `${text} (${without.toFixed(2)} without it)`);
    session.tell(`No likely trigger was found. ${first ? `The prediction leans most on: ${leans.join(', ')}.` : ''}`);
  }
  return reasons;
}
