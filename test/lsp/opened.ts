import { cpSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { onTestFinished } from 'vitest';
import { findModel } from '../../server/src/host/models';
import { folderWith } from '../support/cli';
import { example, read } from '../support/data';
import { startServer } from '../support/lsp';

export const languageOf = (file: string) => ({ java: 'java', c: 'c', py: 'python' })[file.split('.')[1]]!;

/** A server that stops when the test ends. */
export async function serve(...options: Parameters<typeof startServer>) {
  const server = await startServer(...options);
  onTestFinished(async () => void (await server.stop()));
  return server;
}

/** A server with one file open: an example, unless a text is given. */
export async function opened(name: string, { settings = {}, text = undefined as string | undefined, ...options } = {}) {
  const server = await serve(settings, options);
  const original = text ?? read(example(name));
  const file = path.join(folderWith({ [name]: original }), name);
  return { server, file, original, document: server.open(pathToFileURL(file).href, languageOf(name), original) };
}

export function copyOf(model: string) {
  const folder = folderWith();
  cpSync(findModel(model).path, folder, { recursive: true });
  return folder;
}
