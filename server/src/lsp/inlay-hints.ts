import type { CancellationToken, InlayHint, MarkupContent, Position, Range } from 'vscode-languageserver';
import { formatChange, formatLabel, formatScore, isFlip, ORIGINS } from '../display';
import type { SourceFunction } from '../engine/languages/language';
import type { Prediction } from '../engine/models/model';
import { promptOf } from '../engine/models/prompt';
import { type Cursor, type Flip, FlipsRequest, type Origin, ServerCommand } from '../protocol';
import type { ActiveModel } from './active-model';
import type { OpenDocument } from './document';
import { commandLink, markupFor } from './markup';
import { caveatsOf } from './models';
import { type Answers, answersTo, type Questions, questionsOf, showable } from './predictions';
import type { Session } from './session';

/** A slow model's hints are sent as they come, this often. */
const PATIENCE_MS = 400;

/** A function that gets a hint. */
interface Site {
  name: Range;
  position: Position;
  cursor: Cursor;
  questions: Questions;
  origin: Origin | undefined;
  edited: boolean;
  pinned: boolean;
}

/**
 * The prediction for each function, at the end of the line that names it; and for the extension, which of them to
 * make stand out.
 *
 *     int sumValues(int[] xs) {   ⚑ sumValues 0.71 → getFtp 0.64
 */
export function registerInlayHints(session: Session): void {
  session.connection.languages.inlayHint.on(async ({ textDocument, range }, token): Promise<InlayHint[]> => {
    const { document, model, sites } = sitesIn(session, textDocument.uri, [range]);
    if (!document || !model) return [];
    const partner = model.partner?.name;
    if (model.manifest.task === 'clone' && !partner) return sites.map(invitation);
    const marks = triggerMarks(document, range);
    const answers = await answersInTime(session, model, sites, token);
    const hints = sites.flatMap((site, at) => {
      const { now, before } = answers[at]!;
      if (!now) return [];
      const label = formatChange(before, now) + (partner ? ` with ${partner}` : '');
      return {
        position: site.position,
        label,
        tooltip: tooltipOf(session, model, site, now, before),
        paddingLeft: true,
      };
    });
    return [...hints, ...marks];
  });

  session.connection.onRequest(FlipsRequest, async ({ uri, ranges }, token): Promise<Flip[]> => {
    const { model, sites } = sitesIn(session, uri, ranges);
    if (!model || model.whyIdle) return [];
    const edited = sites.filter(({ questions }) => questions.before !== undefined);
    const questions = edited.map((site) => site.questions);
    const answers = await answersTo(model, questions, 1, () => !token.isCancellationRequested);
    return edited.flatMap(({ name, position }, at) => {
      const { now, before } = answers[at]!;
      if (!now || !isFlip(before, now)) return [];
      return { name, hint: position, change: formatChange(before, now), answer: formatLabel(now.label) };
    });
  });
}

function sitesIn(
  session: Session,
  uri: string,
  ranges: Range[],
): { document?: OpenDocument; model?: ActiveModel; sites: Site[] } {
  const document = session.document({ uri });
  const named = ranges.flatMap((range) =>
    (document?.file?.analysis.functions(document.spanOf(range)) ?? []).filter(({ nameSpan }) =>
      hasLine(range, document!.text.positionAt(nameSpan.start)),
    ),
  );
  const model = named.length > 0 ? session.models.selected(document!.language.id) : undefined;
  if (!document || !model) return { sites: [] };
  return {
    document,
    model,
    sites: showable(document, model, named).flatMap((fn) => siteOf(document, fn, model) ?? []),
  };
}

function hasLine({ start, end }: Range, { line }: Position): boolean {
  return start.line <= line && line <= end.line;
}

/** A generator reads a method's comment and not its code, so it has nothing to say of a method without one. */
function siteOf(document: OpenDocument, fn: SourceFunction, model: ActiveModel): Site | undefined {
  const { text } = document;
  const restOfLine = /^[^\r\n]*/.exec(document.textOf({ start: fn.nameSpan.start, end: fn.end }))![0];
  const name = document.rangeOf(fn.nameSpan);
  const position = text.positionAt(fn.nameSpan.start + restOfLine.length);
  const place = { name, position, cursor: { uri: text.uri, version: text.version, position: name.start } };
  if (model.manifest.task !== 'generate') {
    const baseline = document.baselineOf(fn);
    const edited = baseline !== undefined && baseline.text !== document.textOf(fn);
    const questions = questionsOf(document, model, fn);
    return { ...place, questions, origin: baseline?.origin, edited, pinned: document.isPinned(fn) };
  }
  const documented = document.documented(fn);
  if (!documented?.description) return undefined;
  return { ...place, questions: { now: promptOf(documented) }, origin: undefined, edited: false, pinned: false };
}

async function answersInTime(
  session: Session,
  model: ActiveModel,
  sites: Site[],
  token: CancellationToken,
): Promise<Answers[]> {
  const streams = model.isSlow && session.capabilities.workspace?.inlayHint?.refreshSupport;
  const deadline = streams ? Date.now() + PATIENCE_MS : Infinity;
  const questions = sites.map((site) => site.questions);
  const answers = await answersTo(model, questions, 1, () => !token.isCancellationRequested && Date.now() < deadline);
  const pending = answers.some(({ now, before }, at) => !now || (!before && questions[at]!.before !== undefined));
  if (streams && pending && !model.problem && !token.isCancellationRequested) session.refreshHints();
  return answers;
}

function invitation({ position, cursor }: Site): InlayHint {
  const title = 'Compare other methods with this one';
  const command = { title, command: ServerCommand.setPartner, arguments: [cursor] };
  return { position, label: [{ value: 'compare with this', command }], paddingLeft: true };
}

function triggerMarks({ explained }: OpenDocument, within: Range): InlayHint[] {
  return (explained?.reasons ?? [])
    .filter(({ likelyTrigger, range }) => likelyTrigger && hasLine(within, range.end))
    .map(({ range }) => ({ position: range.end, label: '← likely trigger', paddingLeft: true }));
}

function tooltipOf(
  { extension, capabilities }: Session,
  { manifest, whyIdle }: ActiveModel,
  { cursor, origin, edited, pinned }: Site,
  now: Prediction,
  before: Prediction | undefined,
): MarkupContent {
  const { text, bold, content } = markupFor(capabilities.textDocument?.hover?.contentFormat);
  const said = (prediction: Prediction): string => bold(text(formatScore(prediction)));
  const links = [
    !whyIdle && commandLink('Why this prediction?', ServerCommand.explain, cursor),
    edited && commandLink('Revert', ServerCommand.revertToBaseline, cursor),
    !whyIdle && (edited || !origin) && commandLink('Pin this version', ServerCommand.pinBaseline, cursor),
    pinned && commandLink('Reset the baseline', ServerCommand.resetBaseline, cursor),
  ];
  const then =
    manifest.task === 'clone' ? 'both functions at their baselines' : `the function ${origin && ORIGINS[origin]}`;
  return content([
    `${text(manifest.name)} predicts ${said(now)}.`,
    before && `For ${then}, it predicts ${said(before)}.`,
    now.seen !== undefined && 'The function runs past the window that the model reads.',
    text(caveatsOf(manifest).join(' ')),
    extension && links.filter(Boolean).join(' · '),
  ]);
}
