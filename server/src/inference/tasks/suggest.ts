import { setImmediate } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { type Subject, subjectOf } from '../../engine/attacks/candidates';
import { effectsOf, type VariableEffect } from '../../engine/attacks/effects';
import { parseTarget, targeted, untargeted } from '../../engine/attacks/goals';
import type { Strategy } from '../../engine/attacks/names';
import { Queries } from '../../engine/attacks/queries';
import type { Attempt } from '../../engine/attacks/search';
import {
  type Advice,
  adviseRenames,
  adviseStatement,
  adviseTargeted,
  busiestVariables,
  type Words,
} from '../../engine/attacks/suggestions';
import { type VocabularyKind, vocabularyOf, vocabularySize } from '../../engine/attacks/vocabulary';
import type { LanguageId, SourceFunction, Variable } from '../../engine/languages/language';
import type { SourceFile } from '../../engine/languages/source-file';
import type { Model, Prediction } from '../../engine/models/model';
import { loadLanguage } from '../../host/languages';
import { surroundingsOf } from '../../host/surroundings';
import { loadModel } from '../load';

export type { VariableEffect } from '../../engine/attacks/effects';
export type { Control, Origin, Suggestion } from '../../engine/attacks/suggestions';

export interface SearchRequest {
  /** Chosen by the caller, for `cancelSearch`. */
  id: string | number;
  /** `key` names the document across its versions, such as by its URI. */
  document: { key: string; text: string; path?: string; language: LanguageId };
  /** The model's folder. */
  model: string;
  /** Anywhere in the function. Where a variable or a statement is meant, in that. */
  offset: number;
  /** How names are made: by default, 5-same from the model's own best number of top words by norm. */
  strata?: { vocabulary: VocabularyKind; strategy: Strategy; size?: number };
}

/** `variable` is the one at the offset; `function` is its busiest few. */
export type Scope = 'variable' | 'function';

/** Every search gives undefined when it was cancelled, or finds no such variable or function at the offset. */
export interface SearchResult {
  fn: SourceFunction;
  /** On the unedited function. Here and in suggestions, a predicted name has only itself in `top`. */
  before: Prediction;
  /** How many texts the model was asked about. */
  queries: number;
}

export type Effects = SearchResult & { variables: VariableEffect[] };
export type Suggestions = SearchResult & Advice;

/** How far the prediction's probability falls without each variable's name. */
export function variableEffects(request: SearchRequest): Promise<Effects | undefined> {
  return search(request, async ({ subject, queries, before, knowledge }) => ({
    variables: await effectsOf(subject, before, queries, knowledge.known),
  }));
}

/** The renames that move the prediction most. */
export function suggestRenames(request: SearchRequest, scope: Scope): Promise<Suggestions | undefined> {
  return searchVariables(request, scope, (context, variables) => adviseRenames(context, variables, context.knowledge));
}

/** Renames that make the model predict `target`. Rejects with an InputError if it has no such label or word. */
export function suggestTargeted(
  request: SearchRequest,
  scope: Scope,
  target: string,
): Promise<Suggestions | undefined> {
  return searchVariables(request, scope, (context, variables) => {
    const { model, knowledge } = context;
    const answer = parseTarget(target, model.manifest, knowledge.all);
    return adviseTargeted({ ...context, goal: targeted(answer) }, variables, knowledge, answer);
  });
}

/** Trigger insertions, a dead print and restructurings, at the statement that holds the offset. */
export function suggestAtStatement(request: SearchRequest): Promise<Suggestions | undefined> {
  return search(request, (context) => adviseStatement(context, request.offset, context.knowledge));
}

/** Stops a search before its next batch. One that has ended is ignored. */
export function cancelSearch(id: SearchRequest['id']): void {
  running.get(id)?.abort();
}

/** What is worked out once for each model. */
interface Knowledge extends Words {
  known: Set<string>;
  cache: LRUCache<string, Prediction>;
}

interface Context extends Attempt {
  model: Model;
  knowledge: Knowledge;
  before: Prediction;
}

const running = new Map<SearchRequest['id'], AbortController>();
const knowledgeByModel = new WeakMap<Model, Knowledge>();

/** The last version of each recent document. A search makes its own version from it, so eviction never harms one. */
const documents = new LRUCache<string, SourceFile>({ max: 4, dispose: (file) => file[Symbol.dispose]() });

async function search<T>(
  { id, document, model: folder, offset, strata }: SearchRequest,
  work: (context: Context) => Promise<T>,
  locate = (file: SourceFile): SourceFunction | undefined =>
    file.functionsAt(offset).find(({ kind }) => kind === 'function'),
): Promise<(SearchResult & T) | undefined> {
  const controller = new AbortController();
  running.set(id, controller);
  const pause = async (): Promise<void> => {
    await setImmediate();
    controller.signal.throwIfAborted();
  };
  const key = JSON.stringify([document.key, document.language, document.path]);
  let file: SourceFile | undefined;
  try {
    const [model, language] = await Promise.all([loadModel(folder), loadLanguage(document.language)]);
    const knowledge = { ...(await knowledgeOf(model)), ...(strata && (await wordsFor(model, strata))) };
    await pause();
    file = documents.get(key)?.edited(document.text) ?? language.open(document.text, surroundingsOf(document.path));
    const fn = locate(file);
    if (fn?.kind !== 'function') return undefined;
    const subject = subjectOf(file, fn);
    const queries = new Queries(model, { cache: knowledge.cache, pause });
    const before = await queries.baseline(subject.shown([]));
    const result = await work({ subject, goal: untargeted(before), queries, model, knowledge, before });
    return { ...result, fn, before, queries: queries.spent };
  } catch (error) {
    if (controller.signal.aborted) return undefined;
    throw error;
  } finally {
    if (running.get(id) === controller) running.delete(id);
    if (file) documents.set(key, file);
  }
}

async function knowledgeOf(model: Model): Promise<Knowledge> {
  if (!knowledgeByModel.has(model)) {
    const table = await model.tokenTable();
    const all = vocabularyOf(table, 'norm');
    knowledgeByModel.set(model, {
      all,
      strong: all.slice(0, vocabularySize('norm', model.manifest)),
      known: new Set(all),
      cache: new LRUCache({ maxSize: 4_000_000, sizeCalculation: (_, text) => text.length + 1 }),
    });
  }
  return knowledgeByModel.get(model)!;
}

async function wordsFor(model: Model, strata: NonNullable<SearchRequest['strata']>): Promise<Words> {
  const { vocabulary, strategy, size = vocabularySize(vocabulary, model.manifest) } = strata;
  const { all } = await knowledgeOf(model);
  if (vocabulary === 'all') return { all, strong: all, strategy };
  const ranked = vocabulary === 'norm' ? all : vocabularyOf(await model.tokenTable(), vocabulary);
  return { all, strong: ranked.slice(0, size), strategy };
}

/** A variable that a nested function captures belongs to the function that declares it, so the search goes there. */
function searchVariables<T>(
  request: SearchRequest,
  scope: Scope,
  work: (context: Context, variables: Variable[]) => Promise<T>,
): Promise<(SearchResult & T) | undefined> {
  if (scope === 'function') return search(request, (context) => work(context, busiestVariables(context.subject)));
  return search(
    request,
    (context) => work(context, [context.subject.file.variableAt(request.offset)!.variable]),
    (file) => file.variableAt(request.offset)?.fn,
  );
}
