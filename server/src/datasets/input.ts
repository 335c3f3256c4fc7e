import { closeSync, openSync, readdirSync, readSync, statSync } from 'node:fs';
import path from 'node:path';
import { constants, gunzipSync } from 'node:zlib';
import { InputError } from '../engine/errors';
import { LANGUAGES, languageOfPath } from '../engine/languages/catalogue';
import { LANGUAGE_IDS, type LanguageId } from '../engine/languages/language';
import { isBlank, isGzipped, isJsonLines, readLines } from './json-lines';
import { functionsFileOf, isPairList, readFunctions } from './pairs';
import { cellsOf, type Layout } from './rows';
import { reading, statOf } from './text';
import type { FileUnit, RowUnit, Unit } from './units';

export type SourcePath = Omit<FileUnit, 'fraction'>;

interface Named {
  path: string;
  /** Never empty; the commonest first. A data set is taken for its layout's usual one unless a model says otherwise. */
  languages: LanguageId[];
}

export interface Dataset extends Named {
  kind: 'dataset';
  layout: Layout;
  /** For pairs, the file that holds their functions. */
  functions?: string;
}

/** What a command was pointed at. */
export type Input = Dataset | (Named & { kind: 'file' | 'folder'; sources: SourcePath[] });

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
  if (isJsonLines(given) || isPairList(given)) return openDataset(given);
  const language = languageOfSource(given);
  const source: SourcePath = { kind: 'file', path: given, name: path.basename(given), language, size: stats.size };
  return { kind: 'file', path: given, languages: [language], sources: [source] };
}

export function openDataset(given: string): Dataset {
  if (!statOf(given).isFile()) throw new InputError(`${given} is not a regular file.`);
  const common = { kind: 'dataset', path: given } as const;
  if (isPairList(given)) return { ...common, layout: 'pairs', languages: ['java'], functions: functionsFileOf(given) };
  if (!isJsonLines(given)) {
    throw new InputError(
      `${given} is not a data set: its name must end in .jsonl, .json or .txt, with or without .gz.`,
    );
  }
  const described = /(?<!\\)"(func|nl)"\s*:/.exec(headOf(given))?.[1] === 'nl';
  return { ...common, layout: described ? 'descriptions' : 'functions', languages: [described ? 'java' : 'c'] };
}

/** Enough of a file to hold its first row's keys. */
function headOf(file: string): string {
  return reading(file, () => {
    const gzipped = isGzipped(file);
    const head = Buffer.alloc(gzipped ? 1 << 14 : 1 << 16);
    const descriptor = openSync(file, 'r');
    const bytes = head.subarray(0, readSync(descriptor, head));
    closeSync(descriptor);
    return (gzipped ? gunzipSync(bytes, { finishFlush: constants.Z_SYNC_FLUSH }) : bytes).toString();
  });
}

/** Every file that an input is read from. `name` doesn't depend on where the input sits. */
export function filesOf(input: Input): { name: string; path: string }[] {
  if (input.kind !== 'dataset') return input.sources;
  return [input.path, ...(input.functions ? [input.functions] : [])].map((path) => ({ name: '', path }));
}

export function languageOfSource(file: string): LanguageId {
  const language = languageOfPath(file);
  if (!language) throw new InputError(`${file} is not a source file: its name must end in one of ${EXTENSIONS}.`);
  return language;
}

/** The input's files in one language, or its rows read as that language, in a stable order. */
export function unitsOf(input: Input, language: LanguageId): AsyncIterable<Unit> | Iterable<Unit> {
  if (input.kind === 'dataset') return rowUnits(input, language);
  return fileUnits(input.sources.filter((source) => source.language === language));
}

export function fileUnits(sources: readonly SourcePath[]): FileUnit[] {
  return sources.map((source, index) => ({ ...source, fraction: (index + 1) / sources.length }));
}

export async function* rowUnits(dataset: Dataset, language: LanguageId): AsyncGenerator<RowUnit> {
  const { path, layout } = dataset;
  const known = dataset.functions === undefined ? undefined : await readFunctions(dataset.functions);
  let index = 0;
  for await (const line of readLines(path)) {
    if (isBlank(line)) continue;
    const functions =
      known &&
      cellsOf(String(line.bytes))
        .slice(0, 2)
        .map((id) => known.get(id));
    const size = [line.bytes, ...(functions ?? [])].reduce((sum, part) => sum + (part?.length ?? 0), 0);
    yield { kind: 'row', path, layout, language, index: index++, size, functions, ...line };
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
