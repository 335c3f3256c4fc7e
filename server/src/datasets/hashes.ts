import { createHash } from 'node:crypto';
import { createReadStream, statSync } from 'node:fs';
import { contentsOf, weightsOf } from '../host/model-contents';
import { findModel } from '../host/models';
import { filesOf, type Input } from './input';
import { causeOf } from './text';

/** The SHA-256 of an input's names and bytes. It doesn't depend on where the input sits. */
export function hashOfInput(input: Input): Promise<string> {
  return hashOfFiles(filesOf(input));
}

/** The files of a model's folder that Misnomer may read. */
export function filesOfModel(folder: string): { name: string; path: string }[] {
  return contentsOf(findModel(folder));
}

export function hashOfModel(folder: string): Promise<string> {
  return hashOfFiles(filesOfModel(folder));
}

/** Of its graphs and their data alone, whatever they are called, so that a copy is known as one. */
export async function hashOfWeights(folder: string): Promise<string> {
  const files = weightsOf(findModel(folder));
  return (await Promise.all(files.map(({ path }) => hashOfFiles([{ name: '', path }])))).sort().join();
}

async function hashOfFiles(files: readonly { name: string; path: string }[]): Promise<string> {
  const hash = createHash('sha256');
  for (const { name, path } of files) {
    hash.update(`\0${name}\0`);
    try {
      // Reading a pipe or a device might never end.
      if (statSync(path).isFile()) for await (const block of createReadStream(path)) hash.update(block as Buffer);
    } catch (error) {
      // The run will report this file as unreadable, and that is part of what it is.
      hash.update(causeOf(error));
    }
  }
  return hash.digest('hex');
}
