import type { Prediction, Question } from '../../engine/models/model';
import type { TokenTable } from '../../engine/models/token-table';
import { findModel } from '../../host/models';
import { loadModel, readTokenTable } from '../load';

export async function predict(folder: string, questions: Question[], top?: number): Promise<Prediction[]> {
  return (await loadModel(folder)).predict(questions, top);
}

export function tokenTable(folder: string): Promise<TokenTable> {
  return readTokenTable(findModel(folder));
}

/** Throws the reason why a model can't be used, if there is one. */
export async function checkModel(folder: string): Promise<void> {
  await loadModel(folder);
}
