import { LRUCache } from 'lru-cache';
import { InputError } from '../engine/errors';
import { rowOf } from '../engine/models/graph';
import type { Model } from '../engine/models/model';
import type { TokenTable } from '../engine/models/token-table';
import { type Vocabulary, vocabularySchema } from '../engine/models/vocabulary';
import { findModel, type ModelFolder, readModelJson } from '../host/models';
import { loadScorer } from './bundled';
import { readConstant } from './embeddings';

const loaded = new LRUCache<string, Promise<Model>>({ max: 8 });

/** Loads a model on first use. A failure isn't remembered, so a repaired folder works on the next request. */
export function loadModel(folder: string): Promise<Model> {
  let model = loaded.get(folder);
  if (!model) {
    loaded.set(folder, (model = load(findModel(folder))));
    model.catch(() => loaded.delete(folder));
  }
  return model;
}

async function load(folder: ModelFolder): Promise<Model> {
  const vocabulary = readModelJson(folder.path, 'vocabulary.json', vocabularySchema);
  let table: Promise<TokenTable> | undefined;
  return {
    manifest: folder.manifest,
    ...(await loadScorer(folder, vocabulary)),
    tokenTable: () => (table ??= readTokenTable(folder, vocabulary)),
  };
}

async function readTokenTable({ path, manifest }: ModelFolder, vocabulary: Vocabulary): Promise<TokenTable> {
  const { tokens, frequencies, drift } = vocabulary;
  const table = await readConstant(path, 'model.onnx', manifest.embedding);
  const [rows, width] = table.dims;
  if (!(table.data instanceof Float32Array) || table.dims.length !== 2 || rows !== tokens.length) {
    throw new InputError(`In ${path}, "${manifest.embedding}" is not a table with one row for each token.`);
  }
  const norms = Float32Array.from(tokens, (_, id) => {
    let sum = 0;
    for (const value of rowOf(table, id)) sum += value * value;
    return Math.sqrt(sum);
  });
  return { input: manifest.input.kind, tokens, frequencies, drift, norms, vectors: table.data, width: width! };
}
