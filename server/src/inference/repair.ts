import { toBinary } from '@bufbuild/protobuf';
import { ModelProtoSchema } from 'onnx-buf';
import { InputError } from '../engine/errors';
import type { ModelFolder } from '../host/models';
import { findLookup } from './embeddings';

/**
 * The model's graph, in which these tokens have the embedding of the token `standIn`. Rows are copied as they are
 * stored, with their scales if they are quantised, so any runtime reads the result as Misnomer does.
 */
export function withRowsReplaced(folder: ModelFolder, ids: readonly number[], standIn: number): Uint8Array {
  const { source, model, part } = findLookup(folder);
  const rows = Math.max(...part.initializer.map(({ dims }) => Number(dims[0] ?? 0)));
  for (const tensor of part.initializer.filter(({ dims }) => Number(dims[0]) === rows)) {
    const stored = [tensor.rawData, tensor.floatData, tensor.int32Data].find(({ length }) => length > 0);
    const width = (stored?.length ?? NaN) / rows;
    if (!Number.isInteger(width))
      throw new InputError(`In ${source}, the rows of "${tensor.name}" can't be told apart.`);
    for (const id of ids) stored!.copyWithin(id * width, standIn * width, (standIn + 1) * width);
  }
  return toBinary(ModelProtoSchema, model);
}
