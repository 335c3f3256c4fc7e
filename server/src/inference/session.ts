import path from 'node:path';
import { Float16Array } from '@petamoriken/float16';
import type { InferenceSession, Tensor } from 'onnxruntime-node';
import { InputError, messageOf, ModelError } from '../engine/errors';
import type { Graph, Tensor as Plain, Tensors } from '../engine/models/graph';
import { distantDataOf, requireOwnData } from '../host/external-data';
import { readModelFile } from '../host/model-files';
import { loadRuntime, type Runtime } from './runtime';

const OPTIONS: InferenceSession.SessionOptions = {
  // One thread: the command line runs a process per core, and results must not depend on how a product is split.
  intraOpNumThreads: 1,
  interOpNumThreads: 1,
  logSeverityLevel: 4,
  // The arena doubles as it grows, and Electron's allocator kills a process that asks for 2 GB at once.
  enableCpuMemArena: process.versions.electron === undefined,
};

/** A loaded ONNX graph. It takes ids as int32 and gives float32, whatever types the graph has. */
export interface Session {
  source: string;
  inputs: InferenceSession.TensorValueMetadata[];
  outputs: readonly string[];
  /** Tensors that the graph has no input for are left out. */
  run<Output extends string>(tensors: Tensors, outputs: Output[]): Promise<Record<Output, Plain>>;
}

/** Opens one ONNX file of a model's folder. With `bytes`, which are a part of that graph, it opens those. */
export async function openSession(folder: string, file: string, bytes?: Uint8Array): Promise<Session> {
  requireOwnData(folder, file);
  const source = path.join(folder, file);
  const { InferenceSession, Tensor } = loadRuntime();
  const creating = bytes
    ? InferenceSession.create(bytes, OPTIONS)
    : InferenceSession.create(source, optionsFor(folder, file));
  const session = await creating.catch((error: unknown) => {
    throw new InputError(`${source} is not a usable ONNX model (${firstLineOf(error)}).`);
  });
  const inputs = session.inputMetadata.filter((input) => input.isTensor);
  return {
    source,
    inputs,
    outputs: session.outputNames,
    async run<Output extends string>(tensors: Tensors, outputs: Output[]) {
      const feeds = inputs.flatMap(({ name, type }) =>
        tensors[name] ? [[name, typed(Tensor, tensors[name], type)]] : [],
      );
      const results = await session
        .run(Object.fromEntries(feeds) as Record<string, Tensor>, outputs)
        .catch((error: unknown) => {
          throw new ModelError(`${source} stopped with an error (${firstLineOf(error)}).`);
        });
      return Object.fromEntries(outputs.map((name) => [name, plain(results[name]!)])) as Record<Output, Plain>;
    },
  };
}

/** Opens a graph, and checks that it gives the outputs that we read. */
export async function openGraph<Output extends string>(
  folder: string,
  file: string,
  outputs: Output[],
): Promise<Graph<Output>> {
  const session = await openSession(folder, file);
  const absent = outputs.find((name) => !session.outputs.includes(name));
  if (absent) throw new InputError(`${session.source} has no output named "${absent}".`);
  return (inputs) => session.run(inputs, outputs);
}

/** ONNX Runtime opens only the data that lies with a graph, and Hugging Face's cache may keep the two apart. */
function optionsFor(folder: string, graph: string): InferenceSession.SessionOptions {
  const externalData = distantDataOf(folder, graph).map(({ location, name }) => ({
    path: location,
    data: readModelFile(folder, name),
  }));
  return externalData.length > 0 ? { ...OPTIONS, externalData } : OPTIONS;
}

function firstLineOf(error: unknown): string {
  return messageOf(error).split('\n')[0]!;
}

function typed(Tensor: Runtime['Tensor'], { data, dims }: Plain, type: Tensor.Type): Tensor {
  if (type === 'int64') return new Tensor(type, BigInt64Array.from(data, BigInt), dims);
  if (type === 'bool') return new Tensor(type, Uint8Array.from(data), dims);
  if (type === 'float16') return new Tensor(type, new Uint16Array(Float16Array.from(data).buffer), dims);
  return new Tensor(type === 'float32' && data instanceof Int32Array ? Float32Array.from(data) : data, dims);
}

function plain({ type, data, dims }: Tensor): Plain {
  if (data instanceof Float32Array) return { data, dims };
  const { buffer, byteOffset, length } = data as Uint16Array;
  const values = type === 'float16' ? new Float16Array(buffer, byteOffset, length) : (data as Iterable<unknown>);
  return { data: Float32Array.from(values, Number), dims };
}
