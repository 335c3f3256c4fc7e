import * as z from 'zod';
import { version } from '../../../../package.json';
import { hashOfModel } from '../../datasets/hashes';
import type { QueryOptions } from '../../engine/attacks/queries';
import { type Ranking, rankWords } from '../../engine/attacks/ranking';
import { strongWords } from '../../engine/attacks/vocabulary';
import type { LanguageId } from '../../engine/languages/language';
import { cached } from '../../host/cache';
import { loadLanguage } from '../../host/languages';
import { samplesOf } from '../../host/samples';
import { loadModel } from '../load';

const schema = z.object({ words: z.array(z.array(z.string()).min(1)).min(1), queries: z.int() });

/** Ranks a model's words once. `words` takes the place of its own, and `options` are for callers in the child. */
export async function rankingOf(
  folder: string,
  id: LanguageId,
  words?: readonly string[],
  options?: QueryOptions,
): Promise<Ranking> {
  const [model, language] = await Promise.all([loadModel(folder), loadLanguage(id)]);
  const carriers = samplesOf(language);
  const candidates = words ?? strongWords(await model.tokenTable(), carriers);
  const key = ['ranking', version, await hashOfModel(folder), carriers, candidates];
  return cached(key, schema, () => rankWords(model, language, candidates, carriers, options));
}
