import path from 'node:path';
import { InferenceSession, Tensor } from 'onnxruntime-node';
import { InputError, messageOf } from '../engine/errors';
import type { Graph, Tensor as Plain } from '../engine/models/graph';
import { readModelFile } from '../host/models';

// One thread: the command line runs a process per core, and results must not depend on how a product is split.
const OPTIONS: InferenceSession.SessionOptions = { intraOpNumThreads: 1, interOpNumThreads: 1, logSeverityLevel: 4 };

/** Opens one ONNX file of a model's folder, and checks that it gives the outputs that we read. */
export function openGraph<Output extends string>(
  folder: string,
  file: string,
  outputs: Output[],
): Promise<Graph<Output>> {
  return graphFrom(readModelFile(folder, file), path.join(folder, file), outputs);
}

export async function graphFrom<Output extends string>(
  bytes: Uint8Array,
  source: string,
  outputs: Output[],
): Promise<Graph<Output>> {
  const fail = (what: string) => (error: unknown) => {
    throw new InputError(`${source} ${what} (${messageOf(error).split('\n')[0]}).`);
  };
  const session = await InferenceSession.create(bytes, OPTIONS).catch(fail('is not a usable ONNX model'));
  const absent = outputs.find((name) => !session.outputNames.includes(name));
  if (absent) throw new InputError(`${source} has no output named "${absent}".`);

  return async (inputs) => {
    const feeds = Object.entries(inputs).map(([name, { data, dims }]) => [name, new Tensor(data, dims)] as const);
    const results = await session.run(Object.fromEntries(feeds), outputs).catch(fail('failed to run'));
    return results as unknown as Record<Output, Plain>;
  };
}
