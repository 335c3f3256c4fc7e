import { LRUCache } from 'lru-cache';
import { effectsOf, type VariableEffect } from '../../engine/attacks/effects';
import { exactName, type Goal, parseTarget, targeted, untargeted } from '../../engine/attacks/goals';
import { Queries } from '../../engine/attacks/queries';
import type { Ranking } from '../../engine/attacks/ranking';
import { type Advice, adviseRenames, adviseStatement, type Situation } from '../../engine/attacks/suggestions';
import { vocabularyOf, vocabularySize } from '../../engine/attacks/vocabulary';
import { isPretrained } from '../../engine/models/manifest';
import type { Model, Prediction } from '../../engine/models/model';
import { cancel } from '../cancellation';
import { atFunction, type Place, type SearchRequest } from '../open-function';
import { rankingOf } from './ranking';

export type { Suggestion } from '../../engine/attacks/suggestions';

/** `variable` is the one at the offset, and `function` is all of them. */
export type Scope = 'variable' | 'function';

/** Small enough for a menu that opens at once. The panel can wait longer. */
const BUDGETS = { variable: 8, function: 32 };
/** One name among thousands takes longer to reach, and the user has asked for it. */
const NAME_BUDGET = 160;

/** Each of these gives undefined when it was cancelled, or finds no such variable or function at the offset. */
export function variableEffects(request: SearchRequest): Promise<VariableEffect[] | undefined> {
  return atFunction(request, 'function', async (place) => {
    const { known } = await knowledgeOf(place.loaded);
    const queries = queriesFor(place, request);
    return effectsOf(place.subject, await queries.baseline(place.subject.shown([])), queries, known);
  });
}

/** The renames that move the prediction most, or that make it `target`: a label or words, as a user types them. */
export function suggestRenames(request: SearchRequest, scope: Scope, target?: string): Promise<Advice | undefined> {
  return atFunction(request, scope, async (place) => {
    const { subject } = place;
    const slot = scope === 'variable' ? subject.slotOf(subject.file.variableAt(request.offset)!.variable) : undefined;
    const situation = await situationOf(place, request, await rankingFor(place, request), target);
    const forName = target !== undefined && place.loaded.manifest.task === 'names';
    return adviseRenames(situation, forName ? NAME_BUDGET : BUDGETS[scope], slot);
  });
}

/** Trigger insertions, a dead print and restructurings, at the statement that holds the offset. */
export function suggestAtStatement(request: SearchRequest): Promise<Advice | undefined> {
  return atFunction(request, 'function', async (place) => {
    const { byNorm, rankings } = await knowledgeOf(place.loaded);
    // The ranking only picks the dead print's word, which is not worth a slow model's wait.
    const waits = !isPretrained(place.loaded.manifest) || rankings.has(request.document.language);
    const ranking = waits ? await rankingFor(place, request) : { words: [byNorm], queries: 0 };
    return adviseStatement(await situationOf(place, request, ranking), request.offset);
  });
}

/** Stops a search or an audit before its next batch. One that has ended is ignored. */
export function cancelSearch(id: SearchRequest['id']): void {
  cancel(id);
}

/** What is worked out once for each model. */
interface Knowledge {
  byNorm: string[];
  known: Set<string>;
  rankings: Map<string, Ranking>;
  cache: LRUCache<string, Prediction>;
}

const knowledgeByModel = new WeakMap<Model, Knowledge>();

async function knowledgeOf(model: Model): Promise<Knowledge> {
  if (!knowledgeByModel.has(model)) {
    const byNorm = vocabularyOf(await model.tokenTable(), 'norm');
    const cache: Knowledge['cache'] = new LRUCache({
      maxSize: 4_000_000,
      sizeCalculation: (_, text) => text.length + 1,
    });
    knowledgeByModel.set(model, { byNorm, known: new Set(byNorm), rankings: new Map(), cache });
  }
  return knowledgeByModel.get(model)!;
}

/** A text's answer depends on its partner, so pairs share no cache. */
function queriesFor({ model, loaded, pause }: Place, { partner }: SearchRequest): Queries {
  return new Queries(model, { cache: partner === undefined ? knowledgeByModel.get(loaded)?.cache : undefined, pause });
}

/** Answers are cached, so a ranking that is cancelled goes on where it stopped. */
async function rankingFor(
  { loaded, pause }: Place,
  { model, document: { language } }: SearchRequest,
): Promise<Ranking> {
  const { rankings, cache } = await knowledgeOf(loaded);
  if (!rankings.has(language)) rankings.set(language, await rankingOf(model, language, undefined, { pause, cache }));
  return rankings.get(language)!;
}

async function situationOf(
  place: Place,
  request: SearchRequest,
  ranking: Ranking,
  target?: string,
): Promise<Situation> {
  const { subject, loaded } = place;
  const { manifest } = loaded;
  const { byNorm } = await knowledgeOf(loaded);
  const { vocabulary, strategy, size } = request.strata;
  const ranked = vocabulary === 'frequency' ? vocabularyOf(await loaded.tokenTable(), vocabulary) : byNorm;

  const queries = queriesFor(place, request);
  const before = await queries.baseline(subject.shown([]));
  return {
    ...{ subject, queries, before, strategy, partner: request.partner, triggers: request.triggers },
    goal: target === undefined ? untargeted(before) : await goalOf(target, loaded),
    strong: vocabulary === 'all' ? byNorm : ranked.slice(0, size || vocabularySize(vocabulary, manifest)),
    all: byNorm,
    ranking,
  };
}

async function goalOf(target: string, model: Model): Promise<Goal> {
  const answer = parseTarget(target, model.manifest, (await model.tokenTable()).tokens);
  return model.manifest.task === 'names' && Array.isArray(answer) ? exactName(answer) : targeted(answer);
}
