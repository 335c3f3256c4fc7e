import { readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { InputError } from '../engine/errors';
import { LANGUAGES, languageOfPath } from '../engine/languages/catalogue';
import { LANGUAGE_IDS, type LanguageId } from '../engine/languages/language';
import { isBlank, isDataset, readLines } from './json-lines';
import { statOf } from './text';
import type { FileUnit, RowUnit, Unit } from './units';

export type SourcePath = Omit<FileUnit, 'fraction'>;

/** What a command was pointed at. */
export interface Input {
  kind: 'file' | 'folder' | 'dataset';
  path: string;
  /** Never empty; the commonest first. A data set is taken for Devign's C unless a model says otherwise. */
  languages: LanguageId[];
  /** None for a data set. */
  sources: SourcePath[];
}

const EXTENSIONS = LANGUAGE_IDS.flatMap((id) => LANGUAGES[id].extensions).join(', ');

export function openInput(given: string): Input {
  const stats = statOf(given);
  if (stats.isDirectory()) {
    const sources = [...walk(given, '')];
    if (sources.length === 0) throw new InputError(`${given} has no source files (${EXTENSIONS}).`);
    const count = (id: LanguageId): number => sources.filter(({ language }) => language === id).length;
    const languages = LANGUAGE_IDS.filter(count).sort((a, b) => count(b) - count(a));
    return { kind: 'folder', path: given, languages, sources };
  }
  if (isDataset(given)) return { kind: 'dataset', path: given, languages: ['c'], sources: [] };
  const language = languageOfSource(given);
  const source: SourcePath = { kind: 'file', path: given, name: path.basename(given), language, size: stats.size };
  return { kind: 'file', path: given, languages: [language], sources: [source] };
}

export function languageOfSource(file: string): LanguageId {
  const language = languageOfPath(file);
  if (!language) throw new InputError(`${file} is not a source file: its name must end in one of ${EXTENSIONS}.`);
  return language;
}

/** The input's files in one language, or its rows read as that language, in a stable order. */
export function unitsOf(input: Input, language: LanguageId): AsyncIterable<Unit> | Iterable<Unit> {
  if (input.kind === 'dataset') return rowUnits(input.path, language);
  return fileUnits(input.sources.filter((source) => source.language === language));
}

export function fileUnits(sources: readonly SourcePath[]): FileUnit[] {
  return sources.map((source, index) => ({ ...source, fraction: (index + 1) / sources.length }));
}

export async function* rowUnits(path: string, language: LanguageId): AsyncGenerator<RowUnit> {
  let index = 0;
  for await (const line of readLines(path)) {
    if (!isBlank(line)) yield { kind: 'row', path, language, index: index++, size: line.bytes?.length ?? 0, ...line };
  }
}

/** Leaves out hidden files and folders, such as `.git` and `.venv`. A link to a folder isn't followed: it may loop. */
function* walk(root: string, folder: string): Generator<SourcePath> {
  const entries = readdirSync(path.join(root, folder), { withFileTypes: true });
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    if (entry.name.startsWith('.')) continue;
    const name = folder + entry.name;
    const language = languageOfPath(name);
    if (entry.isDirectory()) yield* walk(root, `${name}/`);
    else if (language) {
      const file = path.join(root, name);
      yield { kind: 'file', path: file, name, language, size: entry.isFile() ? statSync(file).size : 0 };
    }
  }
}
