import type { Answer, Prediction, Question } from '../../engine/models/model';
import type { TokenTable } from '../../engine/models/token-table';
import { loadModel } from '../load';

export async function predict(folder: string, questions: Question[], top?: number): Promise<Prediction[]> {
  return (await loadModel(folder)).predict(questions, top);
}

export async function likelihood(folder: string, questions: Question[], answer: Answer): Promise<number[]> {
  return (await loadModel(folder)).likelihood(questions, answer);
}

export async function tokenTable(folder: string): Promise<TokenTable> {
  return (await loadModel(folder)).tokenTable();
}
