// What a PyTorch checkpoint's folder would make Transformers open.
import path from 'node:path';
import * as z from 'zod';
import { isFile, namesIn, readModelJson } from './model-files';
import { innerName, requireOwnFile } from './model-paths';

/** A configuration, its variants for other versions of Transformers, and the index of weights that are in shards. */
const NAMES_FILES = /^(tokenizer_)?config\.(.*\.)?json$|\.index\.json$/;

const namesSchema = z.object({
  weight_map: z.record(z.string(), z.string()).nullish(),
  transformers_weights: z.string().nullish(),
  configuration_files: z.array(z.string()).nullish(),
  fast_tokenizer_files: z.array(z.string()).nullish(),
});

/**
 * Refuses a folder that leads out of itself, by a name or by a link: the converter copies what it reads into its
 * output. `chosen` is a file that the user named, which may lead anywhere.
 */
export function requireOwnCheckpoint(folder: string, chosen?: string): void {
  const top = namesIn(folder, '.').filter((name) => !name.startsWith('.'));
  // A set's loop also visits what is added to it on the way.
  const names = new Set([...top, ...namesIn(folder, 'additional_chat_templates')]);
  for (const name of names) {
    const file = path.join(folder, name);
    if (file === chosen || !isFile(file)) continue;
    requireOwnFile(folder, file);
    if (NAMES_FILES.test(name)) for (const named of filesNamedBy(folder, name)) names.add(innerName(named, file));
  }
}

function filesNamedBy(folder: string, name: string): string[] {
  const { weight_map: shards, ...others } = readModelJson(folder, name, namesSchema);
  return [...Object.values(shards ?? {}), ...Object.values(others).flatMap((names) => names ?? [])];
}
