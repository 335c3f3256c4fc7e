import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { InputError, messageOf } from '../engine/errors';
import type { LanguageId } from '../engine/languages/language';
import { type Manifest, manifestSchema } from '../engine/models/manifest';
import { packageFile } from './package';

export const MANIFEST = 'misnomer.json';

export const DEFAULT_MODELS: Record<LanguageId, string> = { java: 'java-names', c: 'c-defect', python: 'python-names' };

/** A model on disk. Finding one reads only its manifest. */
export interface ModelFolder {
  path: string;
  manifest: Manifest;
}

function bundledNames(): string[] {
  return readdirSync(packageFile('models'))
    .filter((name) => existsSync(packageFile('models', name, MANIFEST)))
    .sort();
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
  if (!existsSync(folder)) {
    throw new InputError(
      `No model is named "${nameOrFolder}". Give a model's folder, or one of: ${bundled.join(', ')}.`,
    );
  }
  return { path: folder, manifest: readModelJson(folder, MANIFEST, manifestSchema) };
}

export function readModelFile(folder: string, name: string): Buffer {
  try {
    return readFileSync(path.join(folder, name));
  } catch (error) {
    throw new InputError(`The model in ${folder} needs a readable ${name} (${messageOf(error)}).`);
  }
}

export function readModelJson<T>(folder: string, name: string, schema: z.ZodType<T>): T {
  const text = new TextDecoder().decode(readModelFile(folder, name));
  try {
    return schema.parse(JSON.parse(text));
  } catch (error) {
    const issue = error instanceof z.ZodError ? error.issues[0] : undefined;
    const cause = issue ? `${issue.path.join('.') || 'top level'}: ${issue.message}` : messageOf(error);
    throw new InputError(`${path.join(folder, name)} is not valid (${cause}).`);
  }
}
