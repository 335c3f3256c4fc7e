import { closeSync, existsSync, openSync, readSync } from 'node:fs';
import path from 'node:path';
import { Float16Array } from '@petamoriken/float16';
import * as z from 'zod';
import { InputError, messageOf } from '../engine/errors';
import { rowOf, type Tensor } from '../engine/models/graph';
import { findModel, type ModelFolder } from '../host/models';
import { readEmbeddings } from './embeddings';

const entry = z.object({ dtype: z.string(), shape: z.array(z.int()), data_offsets: z.tuple([z.int(), z.int()]) });
const TABLE = /(word_embeddings|shared|embed_tokens|wte)\.weight$/;

/** How far fine-tuning moved each embedding from the base checkpoint's: a folder of safetensors, or a model's. */
export async function driftFrom(base: string, folder: ModelFolder, tokens: number): Promise<number[]> {
  const weights = path.join(base, 'model.safetensors');
  const before = existsSync(weights) ? readTable(weights) : await readEmbeddings(findModel(base), tokens);
  const after = await readEmbeddings(folder, tokens);
  if (before.dims[0]! < tokens || before.dims[1] !== after.dims[1]) {
    throw new InputError(
      `The embeddings of ${base} have another shape, so ${folder.manifest.name} wasn't made from it.`,
    );
  }
  return Array.from({ length: tokens }, (_, id) => {
    const old = rowOf(before, id);
    return Math.hypot(...rowOf(after, id).map((value, at) => value - old[at]!));
  });
}

/** The format is a header's length, the header in JSON, and then the tensors' bytes. */
function readTable(file: string): Tensor {
  const descriptor = openSync(file, 'r');
  const read = (start: number, length: number): Buffer<ArrayBuffer> => {
    const bytes = Buffer.alloc(length);
    readSync(descriptor, bytes, 0, length, start);
    return bytes;
  };
  try {
    const size = Number(read(0, 8).readBigUInt64LE());
    const header = JSON.parse(read(8, size).toString()) as Record<string, unknown>;
    const { dtype, shape, data_offsets } = entry.parse(
      header[Object.keys(header).find((name) => TABLE.test(name)) ?? ''],
    );
    const { buffer } = read(8 + size + data_offsets[0], data_offsets[1] - data_offsets[0]);
    if (dtype === 'F16') return { data: Float32Array.from(new Float16Array(buffer)), dims: shape };
    const words = dtype === 'BF16' ? Uint32Array.from(new Uint16Array(buffer), (half) => half << 16).buffer : buffer;
    return { data: new Float32Array(words), dims: shape };
  } catch (error) {
    const cause = error instanceof z.ZodError ? 'it has no table of word embeddings' : messageOf(error);
    throw new InputError(`${file} can't be used as a base checkpoint (${cause}).`);
  } finally {
    closeSync(descriptor);
  }
}
