import { LRUCache } from 'lru-cache';
import * as z from 'zod';
import { InputError } from '../engine/errors';
import { rowOf } from '../engine/models/graph';
import { isPretrained } from '../engine/models/manifest';
import type { Model } from '../engine/models/model';
import type { TokenTable } from '../engine/models/token-table';
import { vocabularySchema } from '../engine/models/vocabulary';
import { readTokenizerFiles } from '../host/hugging-face';
import { FREQUENCIES, readModelJson, readOptionalJson } from '../host/model-files';
import { findModel, type ModelFolder } from '../host/models';
import { readEmbeddings } from './embeddings';
import { loadPieces, loadPretrained } from './pretrained';
import { loadTrained } from './trained';

const frequenciesSchema = z.object({ formatVersion: z.literal(1), frequencies: z.array(z.number().nonnegative()) });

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
  const { path, manifest } = folder;
  const scorer = isPretrained(manifest)
    ? await loadPretrained(path, manifest, readTokenizerFiles(path))
    : await loadTrained(path, manifest, readModelJson(path, 'vocabulary.json', vocabularySchema));
  let table: Promise<TokenTable> | undefined;
  return { manifest, ...scorer, tokenTable: () => (table ??= readTokenTable(folder)) };
}

/** It needs no more of the graph than its embeddings. */
export async function readTokenTable(folder: ModelFolder): Promise<TokenTable> {
  const vocabulary = vocabularyOf(folder);
  const table = await readEmbeddings(folder, vocabulary.tokens.length);
  const norms = Float32Array.from(vocabulary.tokens, (_, id) => {
    let sum = 0;
    for (const value of rowOf(table, id)) sum += value * value;
    return Math.sqrt(sum);
  });
  // Only code2seq's way of reading a name needs the vectors, and a pretrained model's are large.
  const vectors = isPretrained(folder.manifest) ? undefined : table;
  return { input: folder.manifest.input, ...vocabulary, norms, vectors };
}

function vocabularyOf({ path, manifest }: ModelFolder): Omit<TokenTable, 'input' | 'norms'> {
  if (!isPretrained(manifest)) {
    const { tokens, frequencies, drift } = readModelJson(path, 'vocabulary.json', vocabularySchema);
    return { tokens, frequencies, drift };
  }
  const tokenizer = readTokenizerFiles(path);
  const tokens = loadPieces(path, tokenizer, manifest).spellings();
  const frequencies = readOptionalJson(path, FREQUENCIES, frequenciesSchema)?.frequencies;
  if (frequencies && frequencies.length !== tokens.length) {
    throw new InputError(`${FREQUENCIES} in ${path} is for another tokenizer. Count again with \`misnomer tokens\`.`);
  }
  return { tokens, frequencies, tokenizer };
}
