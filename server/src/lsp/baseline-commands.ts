import type { SourceFunction } from '../engine/languages/language';
import { differenceOf } from '../engine/syntax/edits';
import type { Change } from '../protocol';
import type { OpenDocument } from './document';
import type { Session } from './session';

export function pinBaseline(session: Session, document: OpenDocument, fn: SourceFunction): void {
  document.baselines.pin(document.file!, fn);
  session.refresh();
}

export function resetBaseline(session: Session, document: OpenDocument, fn: SourceFunction): void {
  document.baselines.reset(fn);
  session.refresh();
}

export async function revertToBaseline(session: Session, document: OpenDocument, fn: SourceFunction): Promise<void> {
  const change = reversion(document, fn);
  if (change) await session.apply(change, 'Revert to the baseline');
  else session.tell(`${fn.name} is the same as its baseline.`);
}

/** The edit that gives a function its baseline's text. It takes whole lines, so it can't split a character or a CRLF. */
export function reversion(document: OpenDocument, fn: SourceFunction): Change | undefined {
  const baseline = document.baselineOf(fn);
  if (baseline === undefined) return undefined;
  const text = document.textOf(fn);
  const differing = differenceOf(text, baseline);
  const start = text.slice(0, differing.start).lastIndexOf('\n') + 1;
  const end = text.indexOf('\n', differing.end) + 1 || text.length;
  const replacement = baseline.slice(start, baseline.length - (text.length - end));
  return document.changeOf([{ start: fn.start + start, end: fn.start + end, text: replacement }]);
}
