import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { InputError } from '../engine/errors';
import type { LanguageId } from '../engine/languages/language';
import { isPretrained, type Manifest, trainedSchema } from '../engine/models/manifest';
import { CONFIG, mainGraphOf, pretrainedManifest } from './hugging-face';
import { MANIFEST, readModelJson } from './model-files';
import { packageFile } from './package';

export const DEFAULT_MODELS: Record<LanguageId, string> = { java: 'java-names', c: 'c-defect', python: 'python-names' };

/** A model on disk. Finding one reads only its small files. */
export interface ModelFolder {
  path: string;
  manifest: Manifest;
}

function bundledNames(): string[] {
  return readdirSync(packageFile('models'))
    .filter((name) => existsSync(packageFile('models', name, MANIFEST)))
    .sort();
}

export function isBundled({ path: folder }: ModelFolder): boolean {
  return path.dirname(folder) === packageFile('models');
}

export function bundledModels(): ModelFolder[] {
  return bundledNames().map((name) => findModel(name));
}

/** Takes a bundled model's name, or a folder relative to `base`. */
export function findModel(nameOrFolder: string, base = '.'): ModelFolder {
  const bundled = bundledNames();
  const folder = bundled.includes(nameOrFolder)
    ? packageFile('models', nameOrFolder)
    : path.resolve(base, nameOrFolder);
  const has = (name: string): boolean => existsSync(path.join(folder, name));
  if (!has('.')) {
    throw new InputError(
      `No model is named "${nameOrFolder}". Give a model's folder, or one of: ${bundled.join(', ')}.`,
    );
  }
  if (has(CONFIG)) return { path: folder, manifest: pretrainedManifest(folder) };
  if (has(MANIFEST) && !has('tokenizer.json')) {
    return { path: folder, manifest: readModelJson(folder, MANIFEST, trainedSchema) };
  }
  throw new InputError(
    `${folder} has no ${CONFIG}, as a Hugging Face folder does, and no ${MANIFEST} from training/. ` +
      'Convert a PyTorch checkpoint with `misnomer import`.',
  );
}

/** The file, within the model's folder, of the graph that holds its embeddings. */
export function graphOf({ path, manifest }: ModelFolder): string {
  return isPretrained(manifest) ? mainGraphOf(path, manifest) : 'model.onnx';
}

/** The bundled clean classifier that an audit holds a model against. No model vouches for itself. */
export function referenceFor({ path, manifest }: ModelFolder, language: LanguageId): string | undefined {
  if (!('labels' in manifest) || manifest.labels.length !== 2) return undefined;
  const name = `${language}-${manifest.task}`;
  const reference = bundledNames().includes(name) ? packageFile('models', name) : undefined;
  return reference === path ? undefined : reference;
}
