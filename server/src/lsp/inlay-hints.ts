import type { InlayHint, MarkupContent, Position } from 'vscode-languageserver';
import { formatScore } from '../display';
import type { SourceFunction } from '../engine/languages/language';
import type { Prediction } from '../engine/models/model';
import { promptOf } from '../engine/models/prompt';
import { type Cursor, ServerCommand } from '../protocol';
import type { ActiveModel } from './active-model';
import type { OpenDocument } from './document';
import { commandLink, markupFor } from './markup';
import { caveatsOf } from './models';
import { showable } from './predictions';
import type { Session } from './session';

/** A slow model's hints are sent as they come, this often. */
const PATIENCE_MS = 400;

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

    const sites = showable(document, model, named).flatMap((fn) => siteOf(document, fn, model) ?? []);
    if (model.manifest.task === 'clone' && !session.partner) return sites.map(invitation);
    const marks = triggerMarks(document);
    const texts = sites.flatMap(({ text, baseline }) => (baseline === undefined ? [text] : [text, baseline]));
    const streams = model.isSlow && session.capabilities.workspace?.inlayHint?.refreshSupport;
    const deadline = streams ? Date.now() + PATIENCE_MS : Infinity;
    const answers = await model.predict(texts, 1, () => !token.isCancellationRequested && Date.now() < deadline);
    if (streams && answers.includes(undefined) && !model.problem && !token.isCancellationRequested)
      session.refreshHints();

    const predictions = answers.values();
    const prefix = model.manifest.task === 'clone' ? `with ${session.partner!.name}: ` : '';
    const hints = sites.flatMap((site) => {
      const now = predictions.next().value;
      const before = site.baseline === undefined ? undefined : predictions.next().value;
      if (!now) return [];
      const label = prefix + (before ? `${formatScore(before)} → ${formatScore(now)}` : formatScore(now));
      const tooltip = tooltipOf(session, model, site, now, before);
      return [{ position: site.position, label, tooltip, paddingLeft: true }];
    });
    return [...hints, ...marks];
  });
}

interface Site {
  position: Position;
  cursor: Cursor;
  text: string;
  baseline: string | undefined;
  pinned: boolean;
}

/** A generator reads a method's comment and not its code, so it has nothing to say of a method without one. */
function siteOf(document: OpenDocument, fn: SourceFunction, { manifest }: ActiveModel): Site | undefined {
  const { text } = document;
  const restOfLine = /^[^\r\n]*/.exec(document.textOf({ start: fn.nameSpan.start, end: fn.end }))![0];
  const place = {
    position: text.positionAt(fn.nameSpan.start + restOfLine.length),
    cursor: { uri: text.uri, version: text.version, position: text.positionAt(fn.nameSpan.start) },
  };
  if (manifest.task !== 'generate') {
    return {
      ...place,
      text: document.textOf(fn),
      baseline: document.baselineOf(fn),
      pinned: document.baselines.isPinned(fn),
    };
  }
  const documented = document.documented(fn);
  return documented?.description
    ? { ...place, text: promptOf(documented), baseline: undefined, pinned: false }
    : undefined;
}

function invitation({ position, cursor }: Site): InlayHint {
  const title = 'Compare other methods with this one';
  const command = { title, command: ServerCommand.setPartner, arguments: [cursor] };
  return { position, label: [{ value: 'compare with this', command }], paddingLeft: true };
}

function triggerMarks({ explained }: OpenDocument): InlayHint[] {
  return (explained?.reasons ?? [])
    .filter(({ likelyTrigger }) => likelyTrigger)
    .map(({ range }) => ({ position: range.end, label: '← likely trigger', paddingLeft: true }));
}

function tooltipOf(
  { extension, capabilities }: Session,
  { manifest, whyIdle }: ActiveModel,
  { cursor, pinned }: Site,
  now: Prediction,
  before: Prediction | undefined,
): MarkupContent {
  const { text, bold, content } = markupFor(capabilities.textDocument?.hover?.contentFormat);
  const said = (prediction: Prediction): string => bold(text(formatScore(prediction)));
  const links = [
    !whyIdle && commandLink('Why this prediction?', ServerCommand.explain, cursor),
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
