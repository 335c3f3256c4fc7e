import { DocumentHighlightKind, type Range } from 'vscode-languageserver';
import type { SourceFunction } from '../engine/languages/language';
import { type DocumentRanges, EffectsRequest, LocalsRequest, UnseenRequest, type VariableEffect } from '../protocol';
import type { OpenDocument } from './document';
import { showable } from './predictions';
import type { Session } from './session';

/** A variable's mentions for any client, and what the extension's decorations are drawn from. */
export function registerHighlights(session: Session): void {
  const { connection } = session;

  connection.onDocumentHighlight(({ textDocument, position }) => {
    const document = session.document(textDocument);
    const variable = document?.variableAt(position)?.variable;
    if (!document || !variable) return null;
    return variable.occurrences.map((span) => ({
      range: document.rangeOf(span),
      kind: span.start === variable.declaration.start ? DocumentHighlightKind.Write : DocumentHighlightKind.Text,
    }));
  });

  connection.onRequest(LocalsRequest, (params): Range[] => {
    const document = session.document(params);
    if (!document) return [];
    return functionsIn(document, params)
      .flatMap((fn) => document.variablesOf(fn) ?? [])
      .flatMap(({ occurrences }) => occurrences.map((span) => document.rangeOf(span)));
  });

  connection.onRequest(UnseenRequest, async (params, token): Promise<Range[]> => {
    const document = session.document(params);
    const model = document && session.models.selected(document.language.id);
    if (!document || !model || model.whyIdle) return [];
    const { revision } = document;
    const functions = showable(document, model, functionsIn(document, params));
    const predictions = await model.predict(
      functions.map((fn) => model.questionOf(document.textOf(fn))),
      1,
      () => !token.isCancellationRequested,
    );
    if (document.revision !== revision) return [];
    return functions.flatMap(({ start, end }, at) => {
      const seen = predictions[at]?.seen;
      if (!seen) return [];
      const sides = [
        { start, end: start + seen.start },
        { start: start + seen.end, end },
      ];
      return sides.filter((side) => side.start < side.end).map((side) => document.rangeOf(side));
    });
  });

  connection.onRequest(EffectsRequest, async (cursor): Promise<VariableEffect[]> => {
    const document = session.document(cursor);
    const fn = document?.functionAt(cursor.position);
    const variables = fn && document?.variablesOf(fn);
    if (!document || !fn || !variables?.length) return [];
    const ranges = variables.map(({ occurrences }) => occurrences.map((span) => document.rangeOf(span)));
    const model = session.models.selected(document.language.id);
    const [effects, vocabulary] = await Promise.all([model?.effects(document, fn), model?.vocabulary()]);
    return variables
      .map(({ name, refusal, declaration }, at) => ({
        name,
        refusal,
        adversarial: vocabulary?.index.looksAdversarial(name) ?? false,
        occurrences: ranges[at]!,
        effect: effects?.get(declaration.start - fn.start),
      }))
      .sort((a, b) => Math.abs(b.effect ?? 0) - Math.abs(a.effect ?? 0));
  });
}

function functionsIn(document: OpenDocument, { ranges }: DocumentRanges): SourceFunction[] {
  const all = ranges.flatMap((range) => document.file?.analysis.functions(document.spanOf(range)) ?? []);
  return [...new Map(all.map((fn) => [fn.nameSpan.start, fn])).values()];
}
