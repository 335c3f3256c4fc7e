import path from 'node:path';
import { create, fromBinary, toBinary } from '@bufbuild/protobuf';
import { ModelProtoSchema, ValueInfoProtoSchema } from 'onnx-buf';
import { InputError } from '../engine/errors';
import type { Tensor } from '../engine/models/graph';
import { readModelFile } from '../host/models';
import { graphFrom } from './session';

/**
 * Reads a constant tensor as the graph computes with it. The graph is cut down to the nodes that make the tensor, and
 * then run, so a table that is stored quantised comes back exactly as the model sees it.
 */
export async function readConstant(folder: string, file: string, name: string): Promise<Tensor> {
  const source = path.join(folder, file);
  const model = fromBinary(ModelProtoSchema, readModelFile(folder, file));
  const graph = model.graph!;
  const needed = new Set([name]);
  graph.node = graph.node
    .toReversed()
    .filter((node) => {
      const wanted = node.output.some((output) => needed.has(output));
      if (wanted) for (const input of node.input) needed.add(input);
      return wanted;
    })
    .reverse();
  graph.initializer = graph.initializer.filter((tensor) => needed.has(tensor.name));
  if (graph.initializer.length === 0) throw new InputError(`${source} has no embedding table named "${name}".`);
  graph.input = [];
  graph.valueInfo = [];
  graph.output = [create(ValueInfoProtoSchema, { name })];
  const run = await graphFrom(toBinary(ModelProtoSchema, model), source, [name]);
  return (await run({}))[name]!;
}
