// Which files make up a model. Its hash, its stamp and its copies all rest on this one list.
import path from 'node:path';
import { digestOf } from '../engine/digest';
import { unlessRefused } from '../engine/errors';
import { isPretrained } from '../engine/models/manifest';
import { externalDataOf } from './external-data';
import { decoderGraphOf } from './hugging-face';
import { DECODER_GRAPH, HEAD_GRAPH, isFile, namesIn } from './model-files';
import { graphOf, isBundled, type ModelFolder } from './models';
import { stampOf } from './stamp';

/** Hidden files, cards and PyTorch's weights. They change no answer, unless a graph names them. */
const UNREAD = /^\.|\.(md|bin|pt|safetensors)$/;

/**
 * Every file that the model's answers may depend on. Stored results hold a hash of this list, so its names and their
 * order must stay as they are. What a damaged graph names is left out, since such a model never loads.
 */
export function contentsOf(model: ModelFolder): { name: string; path: string }[] {
  const usual = [...namesIn(model.path, '.'), ...namesIn(model.path, 'onnx')].filter((name) => !UNREAD.test(name));
  return filesNamed(model, [...usual, ...weightsOf(model).map(({ name }) => name)]);
}

/** The graphs, and the external data that they name. */
export function weightsOf(model: ModelFolder): { name: string; path: string }[] {
  const graphs = unlessRefused(() => graphsOf(model)) ?? [];
  const data = graphs.flatMap((graph) => unlessRefused(() => externalDataOf(model.path, graph)) ?? []);
  return filesNamed(model, [...graphs, ...data.map(({ name }) => name)]);
}

function filesNamed(model: ModelFolder, names: string[]): { name: string; path: string }[] {
  return [...new Set(names)]
    .sort()
    .map((name) => ({ name, path: path.join(model.path, name) }))
    .filter((file) => isFile(file.path));
}

/** Changes whenever a file of the model does. A bundled one never changes. */
export function stampOfModel(model: ModelFolder): string {
  if (isBundled(model)) return model.path;
  const stamps = contentsOf(model).map((file) => `${file.name} ${stampOf(file.path)}`);
  return digestOf(stamps.join('\n'));
}

/** The graphs that loading the model may open. */
function graphsOf(model: ModelFolder): string[] {
  const main = graphOf(model);
  if ('labels' in model.manifest) return [main, HEAD_GRAPH];
  const decoder = isPretrained(model.manifest) ? decoderGraphOf(model.path, main) : DECODER_GRAPH;
  return decoder === undefined ? [main] : [main, decoder];
}
