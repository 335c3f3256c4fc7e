import type { Model } from '../engine/models/model';

export function loadModel(folder: string): Promise<Model> {
  return Promise.reject(new Error(`Not written yet: ${folder}`));
}
