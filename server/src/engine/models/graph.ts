import { ModelError } from '../errors';

export interface Tensor {
  data: Int32Array | Float32Array;
  dims: readonly number[];
}

export type Tensors = Record<string, Tensor>;

/** One ONNX graph, as the engine sees it. Ids go in as int32, and all that comes out is float32. */
export type Graph<Output extends string> = (inputs: Tensors) => Promise<Record<Output, Tensor>>;

export function ids(values: ArrayLike<number>, ...dims: number[]): Tensor {
  return { data: Int32Array.from(values), dims };
}

/** Stacks rows, padded with zeros to the longest and to at least one item. */
export function padded(rows: readonly number[][]): Tensor {
  const width = Math.max(1, ...rows.map((row) => row.length));
  const data = new Int32Array(rows.length * width);
  rows.forEach((row, index) => data.set(row, index * width));
  return { data, dims: [rows.length, width] };
}

export function rowOf(tensor: Tensor, index: number): Tensor['data'] {
  const width = tensor.data.length / tensor.dims[0]!;
  return tensor.data.subarray(index * width, (index + 1) * width);
}

/** Splits a graph's output into one row for each of the `count` inputs that it was given. */
export function rowsOf(tensor: Tensor, count: number): Tensor['data'][] {
  if (tensor.dims.length > 2 || tensor.dims[0] !== count || tensor.data.length === 0) {
    throw new ModelError(`its output has the shape [${tensor.dims.join(', ')}], which is not one row for each input.`);
  }
  return Array.from({ length: count }, (_, index) => rowOf(tensor, index));
}
