// An ONNX graph may keep any tensor's bytes in another file, which it names from its own folder.
import { realpathSync } from 'node:fs';
import path from 'node:path';
import { LRUCache } from 'lru-cache';
import { ModelProtoSchema, TensorProtoSchema } from 'onnx-buf';
import { InputError, messageOf } from '../engine/errors';
import { isFile } from './model-files';
import { innerName, liesIn, requireOwnFile } from './model-paths';
import { findMessages } from './protobuf-search';
import { stampOf } from './stamp';

/** The editor asks on every request, of a few models with a few graphs each. */
const known = new LRUCache<string, string[]>({ max: 64 });

export interface ExternalData {
  /** As the graph spells it. */
  location: string;
  /** From the top of the model's folder. */
  name: string;
}

/** The files that a graph names, wherever it does: in initializers, attributes, subgraphs or functions. */
export function externalDataOf(folder: string, graph: string): ExternalData[] {
  const source = path.join(folder, graph);
  requireFile(source);
  const key = `${source} ${stampOf(source)}`;
  const locations = known.get(key) ?? locationsIn(source);
  known.set(key, locations);
  const place = path.posix.dirname(graph);
  return locations.map((location) => ({ location, name: path.posix.join(place, innerName(location, source)) }));
}

/** Call it before anything follows a graph's names. Any bytes pass for weights, so a link could expose any file. */
export function requireOwnData(folder: string, graph: string): void {
  for (const { name } of externalDataOf(folder, graph)) requireFile(path.join(folder, name));
  for (const { name } of distantDataOf(folder, graph)) requireOwnFile(folder, path.join(folder, name));
}

/** The data that doesn't lie with its graph, once the links to both are followed. */
export function distantDataOf(folder: string, graph: string): ExternalData[] {
  const near = path.dirname(realpathSync(path.join(folder, graph)));
  return externalDataOf(folder, graph).filter(({ name }) => !liesIn(near, path.join(folder, name)));
}

function requireFile(file: string): void {
  if (!isFile(file)) throw new InputError(`The model needs ${file}, which is missing.`);
}

function locationsIn(source: string): string[] {
  try {
    const entries = findMessages(source, ModelProtoSchema, TensorProtoSchema.field.externalData);
    return [...new Set(entries.filter(({ key }) => key === 'location').map(({ value }) => value ?? ''))];
  } catch (error) {
    throw new InputError(`${source} is not a usable ONNX model (${messageOf(error)}).`);
  }
}
