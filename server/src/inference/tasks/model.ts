import type { Answer, Prediction } from '../../engine/models/model';
import type { TokenTable } from '../../engine/models/token-table';
import { loadModel } from '../load';

export async function predict(folder: string, texts: string[], top?: number): Promise<Prediction[]> {
  return (await loadModel(folder)).predict(texts, top);
}

export async function likelihood(folder: string, texts: string[], answer: Answer): Promise<number[]> {
  return (await loadModel(folder)).likelihood(texts, answer);
}

export async function tokenTable(folder: string): Promise<TokenTable> {
  return (await loadModel(folder)).tokenTable();
}
