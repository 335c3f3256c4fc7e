import { LRUCache } from 'lru-cache';
import { FunctionSubject } from '../engine/attacks/function-subject';
import type { Strategy } from '../engine/attacks/names';
import type { VocabularyKind } from '../engine/attacks/vocabulary';
import type { LanguageId } from '../engine/languages/language';
import type { SourceFile } from '../engine/languages/source-file';
import type { Model } from '../engine/models/model';
import { pairedWith } from '../engine/models/pairs';
import type { Triggers } from '../engine/transforms/triggers';
import { loadLanguage } from '../host/languages';
import { surroundingsOf } from '../host/surroundings';
import { cancellable } from './cancellation';
import { loadModel } from './load';

/** A question from the editor about one function. */
export interface SearchRequest {
  /** Chosen by the caller, for `cancelSearch`. */
  id: string | number;
  /** `key` names the document across its versions, such as by its URI. */
  document: { key: string; text: string; path?: string; language: LanguageId };
  /** The model's folder. */
  model: string;
  /** What a model of pairs compares the function with. */
  partner?: string;
  /** Anywhere in the function. Where a variable or a statement is meant, in that. */
  offset: number;
  /** How names are made. A size of 0 takes the model's own best. */
  strata: { vocabulary: VocabularyKind; strategy: Strategy; size: number };
  triggers: Triggers;
}

export interface Place {
  subject: FunctionSubject;
  /** The model as it reads this one function, and as it was loaded. They differ for pairs. */
  model: Model;
  loaded: Model;
  pause: () => Promise<void>;
}

/** The last version of each recent document. A search makes its own version from it, so eviction never harms one. */
const documents = new LRUCache<string, SourceFile>({ max: 4, dispose: (file) => file[Symbol.dispose]() });

/** A variable that a nested function captures belongs to the function that declares it, so the work goes there. */
export function atFunction<T>(
  { id, document, model: folder, partner, offset }: SearchRequest,
  scope: 'variable' | 'function',
  work: (place: Place) => Promise<T>,
): Promise<T | undefined> {
  return cancellable(id, async (pause) => {
    const [loaded, language] = await Promise.all([loadModel(folder), loadLanguage(document.language)]);
    await pause();
    const key = JSON.stringify([document.key, document.language, document.path]);
    const file =
      documents.get(key)?.edited(document.text) ?? language.open(document.text, surroundingsOf(document.path));
    try {
      const around = scope === 'variable' ? [file.variableAt(offset)?.fn] : file.functionsAt(offset);
      const fn = around.find((it) => it?.kind === 'function');
      const model = partner === undefined ? loaded : pairedWith(loaded, partner);
      return fn && (await work({ subject: new FunctionSubject(file, fn), model, loaded, pause }));
    } finally {
      documents.set(key, file);
    }
  });
}
