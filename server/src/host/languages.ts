import { readFile } from 'node:fs/promises';
import type { LanguageId } from '../engine/languages/language';
import { Language } from '../engine/languages/source-file';
import { createParser } from '../engine/syntax/parser';
import { packageFile } from './package';

const loaded = new Map<LanguageId, Promise<Language>>();

/** Loads a grammar on first use. */
export function loadLanguage(id: LanguageId): Promise<Language> {
  if (!loaded.has(id)) loaded.set(id, load(id));
  return loaded.get(id)!;
}

async function load(id: LanguageId): Promise<Language> {
  const wasm = (name: string): Promise<Uint8Array> => readFile(packageFile('dist', `${name}.wasm`));
  return new Language(id, await createParser(await wasm('web-tree-sitter'), await wasm(`tree-sitter-${id}`)));
}
