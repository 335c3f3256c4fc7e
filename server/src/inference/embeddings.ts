import { closeSync, openSync, readSync } from 'node:fs';
import path from 'node:path';
import { create, fromBinary, toBinary } from '@bufbuild/protobuf';
import {
  type GraphProto,
  type ModelProto,
  ModelProtoSchema,
  NodeProtoSchema,
  type TensorProto,
  ValueInfoProtoSchema,
} from 'onnx-buf';
import { InputError, messageOf } from '../engine/errors';
import { ids, type Tensor } from '../engine/models/graph';
import { requireOwnData } from '../host/external-data';
import { readModelFile } from '../host/model-files';
import { innerName } from '../host/model-paths';
import { graphOf, type ModelFolder } from '../host/models';
import { openSession } from './session';

const IDS = 'misnomer.ids';
const INT64 = 7;

/** A model's graph, and the part of it that turns a token's id into its embedding. */
export interface Lookup {
  source: string;
  model: ModelProto;
  /** Shares its initializers with `model`. Its one input is a list of ids. */
  part: Pick<GraphProto, 'node' | 'initializer'>;
  output: string;
}

export function findLookup(folder: ModelFolder): Lookup {
  const file = graphOf(folder);
  const source = path.join(folder.path, file);
  requireOwnData(folder.path, file);
  const bytes = readModelFile(folder.path, file);
  let model: ModelProto;
  try {
    model = fromBinary(ModelProtoSchema, bytes);
  } catch (error) {
    throw new InputError(`${source} is not a usable ONNX model (${messageOf(error)}).`);
  }
  const { node: nodes = [], initializer: initializers = [] } = model.graph ?? {};
  const { embedding } = folder.manifest;
  const gatherFrom = (table: string): ReturnType<typeof create<typeof NodeProtoSchema>> =>
    create(NodeProtoSchema, { opType: 'Gather', input: [table, IDS], output: ['rows'] });

  // Ids may be reshaped or cast before they are looked up.
  const given = new Set(['input_ids']);
  for (const { opType, input, output } of nodes) {
    if (/^(Reshape|Cast|Identity|Flatten)$/.test(opType) && given.has(input[0]!)) given.add(output[0]!);
  }
  const found = nodes.find(({ opType, input }) => opType.startsWith('Gather') && given.has(input[1]!));
  const fused = nodes.find(({ opType }) => opType === 'EmbedLayerNormalization')?.input[2];
  const table = embedding ?? (found ? undefined : fused);
  const gather = table ? gatherFrom(table) : found && { ...found, input: found.input.with(1, IDS) };
  const expand = nodes.find(({ opType, input }) => opType === 'DequantizeLinear' && input[0] === gather?.output[0]);
  const last = [gather ?? [], expand ?? []].flat();

  const needed = new Set(last.flatMap(({ input }) => input).filter((name) => name !== gather?.output[0]));
  const earlier = nodes.toReversed().filter(({ input, output }) => {
    const wanted = output.some((name) => needed.has(name));
    if (wanted) for (const name of input) needed.add(name);
    return wanted;
  });
  const initializer = initializers.filter(({ name }) => needed.has(name));
  if (initializer.length === 0) {
    const what = embedding ? ` named "${embedding}"` : ' that input_ids index';
    throw new InputError(`${source} has no embedding table${what}. Name its tensor as "embedding" in misnomer.json.`);
  }
  for (const tensor of initializer) inline(tensor, source);
  return {
    source,
    model,
    part: { node: [...earlier.reverse(), ...last], initializer },
    output: last.at(-1)!.output[0]!,
  };
}

/** Runs the lookup itself, so a table that is stored quantised comes back exactly as the model sees it. */
export async function readEmbeddings(folder: ModelFolder, tokens: number): Promise<Tensor> {
  const { source, model, part, output } = findLookup(folder);
  const rows = Math.max(...part.initializer.map(({ dims }) => Number(dims[0] ?? 0)));
  if (rows < tokens)
    throw new InputError(`${source} has embeddings for ${rows} tokens, and the vocabulary has ${tokens}.`);
  const type = { value: { case: 'tensorType', value: { elemType: INT64 } } } as const;
  Object.assign(model.graph!, part, {
    input: [create(ValueInfoProtoSchema, { name: IDS, type })],
    output: [create(ValueInfoProtoSchema, { name: output })],
    valueInfo: [],
  });
  const session = await openSession(folder.path, graphOf(folder), toBinary(ModelProtoSchema, model));
  const table = (await session.run({ [IDS]: ids([...Array(tokens).keys()], tokens) }, [output]))[output]!;
  if (table.dims.length !== 2) throw new InputError(`In ${source}, the embedding table is not one row for each token.`);
  return table;
}

/** Brings in a tensor whose bytes are in a file beside the graph. */
function inline(tensor: TensorProto, source: string): void {
  const { location, offset, length } = Object.fromEntries(tensor.externalData.map(({ key, value }) => [key, value]));
  if (location === undefined) return;
  const name = innerName(location, source);
  if (length === undefined) {
    tensor.rawData = readModelFile(path.dirname(source), name).subarray(Number(offset ?? 0));
  } else {
    const descriptor = openSync(path.join(path.dirname(source), name), 'r');
    tensor.rawData = Buffer.alloc(Number(length));
    readSync(descriptor, tensor.rawData, 0, Number(length), Number(offset ?? 0));
    closeSync(descriptor);
  }
  Object.assign(tensor, { externalData: [], dataLocation: 0 });
}
