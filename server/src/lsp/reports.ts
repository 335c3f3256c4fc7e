import type { SourceFunction } from '../engine/languages/language';
import { subtokensOf } from '../engine/models/subtokens';
import {
  CloudRequest,
  type FunctionReport,
  FunctionsRequest,
  type Reading,
  ReportRequest,
  type TokenCloud,
} from '../protocol';
import type { ActiveModel } from './active-model';
import type { OpenDocument } from './document';
import { answersTo, type Questions, questionsOf, scoreOf } from './predictions';
import type { Session } from './session';

const ANSWERS_SHOWN = 4;
/** More marks than this would hide the plot. */
const MOST_TOKENS = 200;

/** What the panel shows. */
export function registerReports(session: Session): void {
  const { connection } = session;

  connection.onRequest(FunctionsRequest, (params) => {
    const document = session.document(params);
    const file = document?.language.id === params.language ? document.file : undefined;
    const functions = file?.analysis.functions().filter(({ kind }) => kind === 'function') ?? [];
    return functions.map(({ name, nameSpan }) => ({ name, position: document!.rangeOf(nameSpan).start }));
  });

  connection.onRequest(ReportRequest, async (cursor): Promise<FunctionReport | null> => {
    const document = session.document(cursor);
    const fn = document?.functionAt(cursor.position);
    const model = document && fn && session.models.selected(document.language.id);
    if (!document || !fn || !model || model.whyIdle || !document.variablesOf(fn)) return null;

    const baseline = document.baselineOf(fn);
    const subtokens = subtokensIn(document, fn);
    const about = {
      name: fn.name,
      cursor: { uri: cursor.uri, version: document.text.version, position: document.rangeOf(fn.nameSpan).start },
      baseline: baseline?.origin,
      edited: baseline !== undefined && baseline.text !== document.textOf(fn),
      pinned: document.isPinned(fn),
      explanation: document.explained?.start === fn.start ? document.explained.reasons : undefined,
    };
    const models = [model, session.models.compared(document.language.id) ?? []].flat();
    const readings = await Promise.all(models.map((each) => readingOf(session, each, questionsOf(document, each, fn))));
    const index = (await model.vocabulary())?.index;
    const tokens = [...subtokens].flatMap(
      ([token, local]) => index?.describe(token).subtokens.map((facts) => ({ ...facts, local })) ?? [],
    );
    return { ...about, readings, tokens };
  });

  connection.onRequest(CloudRequest, async (params): Promise<TokenCloud | null> => {
    const document = session.document(params);
    const vocabulary = document && (await session.models.selected(document.language.id)?.vocabulary());
    if (!vocabulary?.table.frequencies) return null;
    const facts = vocabulary.table.tokens
      .flatMap((token, id) => (subtokensOf(token)[0] === token ? vocabulary.index.factsOf(id) : []))
      .filter(({ frequency }) => frequency);
    return {
      frequencies: facts.map(({ frequency }) => frequency!),
      norms: facts.map(({ norm }) => Number(norm.toPrecision(4))),
      zones: facts.map(({ zone }) => zone),
    };
  });
}

async function readingOf({ models }: Session, model: ActiveModel, questions: Questions): Promise<Reading> {
  const { now, before } = (await answersTo(model, [questions], ANSWERS_SHOWN))[0]!;
  return {
    model: model.manifest.name,
    role: models.roleOf(model.manifest),
    now: now?.top.map(scoreOf) ?? [],
    before: before?.top.map(scoreOf),
    truncated: now?.seen !== undefined,
    problem: now ? undefined : model.problem,
  };
}

/** The subtokens of a function's identifiers, each with whether a variable has it. Those come first. */
function subtokensIn(document: OpenDocument, fn: SourceFunction): Map<string, boolean> {
  const locals = (document.variablesOf(fn) ?? []).flatMap(({ name }) => subtokensOf(name));
  const found = new Map(locals.slice(0, MOST_TOKENS).map((token) => [token, true]));
  for (const { 0: word, index } of document.textOf(fn).matchAll(/[\p{ID_Continue}$]+/gu)) {
    if (found.size >= MOST_TOKENS) break;
    const fresh = subtokensOf(word).filter((token) => !found.has(token));
    const offset = fn.start + index;
    if (fresh.length === 0 || offset === fn.nameSpan.start || !document.file?.identifierAt(offset)) continue;
    for (const token of fresh) found.set(token, false);
  }
  return found;
}
