import type { InlayHint, MarkupContent, Position } from 'vscode-languageserver';
import type { SourceFunction } from '../engine/languages/language';
import type { Manifest } from '../engine/models/manifest';
import type { Prediction } from '../engine/models/model';
import { formatScore } from '../display';
import { type Cursor, ServerCommand } from '../protocol';
import type { OpenDocument } from './document';
import { commandLink, markupFor } from './markup';
import { caveatsOf } from './models';
import { showable } from './predictions';
import type { Session } from './session';

/**
 * The prediction for each function, at the end of the line that names it.
 *
 *     int sumValues(int[] xs) {   sumValues 0.71 → getFtp 0.64
 */
export function registerInlayHints(session: Session): void {
  session.connection.languages.inlayHint.on(async ({ textDocument, range }, token): Promise<InlayHint[]> => {
    const document = session.document(textDocument);
    if (!document?.file) return [];
    const named = document.file.analysis.functions(document.spanOf(range)).filter(({ nameSpan }) => {
      const { line } = document.text.positionAt(nameSpan.start);
      return range.start.line <= line && line <= range.end.line;
    });
    const model = named.length > 0 ? session.models.selected(document.language.id) : undefined;
    if (!model) return [];

    const sites = showable(document, model, named).map((fn) => siteOf(document, fn));
    const texts = sites.flatMap(({ text, baseline }) => (baseline === undefined ? [text] : [text, baseline]));
    const predictions = (await model.predict(texts, 1, () => !token.isCancellationRequested)).values();
    return sites.flatMap((site) => {
      const now = predictions.next().value;
      const before = site.baseline === undefined ? undefined : predictions.next().value;
      if (!now) return [];
      const label = before ? `${formatScore(before)} → ${formatScore(now)}` : formatScore(now);
      const tooltip = tooltipOf(session, model.manifest, site, now, before);
      return [{ position: site.position, label, tooltip, paddingLeft: true }];
    });
  });
}

interface Site {
  position: Position;
  cursor: Cursor;
  text: string;
  baseline: string | undefined;
  pinned: boolean;
}

function siteOf(document: OpenDocument, fn: SourceFunction): Site {
  const { text } = document;
  const restOfLine = /^[^\r\n]*/.exec(document.textOf({ start: fn.nameSpan.start, end: fn.end }))![0];
  return {
    position: text.positionAt(fn.nameSpan.start + restOfLine.length),
    cursor: { uri: text.uri, version: text.version, position: text.positionAt(fn.nameSpan.start) },
    text: document.textOf(fn),
    baseline: document.baselineOf(fn),
    pinned: document.baselines.isPinned(fn),
  };
}

function tooltipOf(
  { extension, capabilities }: Session,
  manifest: Manifest,
  { cursor, pinned }: Site,
  now: Prediction,
  before: Prediction | undefined,
): MarkupContent {
  const { text, bold, content } = markupFor(capabilities.textDocument?.hover?.contentFormat);
  const said = (prediction: Prediction): string => bold(text(formatScore(prediction)));
  const links = [
    before && commandLink('Revert to the baseline', ServerCommand.revertToBaseline, cursor),
    before && commandLink('Pin this version', ServerCommand.pinBaseline, cursor),
    pinned && commandLink('Reset the baseline', ServerCommand.resetBaseline, cursor),
  ];
  return content([
    `${text(manifest.name)} predicts ${said(now)}.`,
    before && `For the function as it was ${pinned ? 'pinned' : 'opened'}, it predicts ${said(before)}.`,
    now.truncatedAt !== undefined && 'The function runs past the window that the model reads.',
    text(caveatsOf(manifest).join(' ')),
    extension && links.filter(Boolean).join(' · '),
  ]);
}
