import path from 'node:path';
import { InputError } from '../engine/errors';
import { LANGUAGES, languageOfPath } from '../engine/languages/catalogue';
import { LANGUAGE_IDS, type LanguageId } from '../engine/languages/language';
import type { Manifest } from '../engine/models/manifest';
import { type Dataset, type DatasetOptions, openDataset, rowUnits } from './dataset';
import { DATASET_EXTENSIONS, isDatasetName } from './formats';
import { statOf } from './text';
import { describeLeftOut, readTree, type SourcePath, type Tree, type TreeOptions } from './tree';
import type { FileUnit, Unit } from './units';

export { type Dataset, openDataset, rowUnits, type SourcePath };

export type InputOptions = DatasetOptions & TreeOptions;

export interface Sources extends Tree {
  kind: 'file' | 'folder';
  path: string;
  /** Never empty; the commonest first. */
  languages: LanguageId[];
}

/** What a command was pointed at. */
export type Input = Dataset | Sources;

const EXTENSIONS = LANGUAGE_IDS.flatMap((id) => LANGUAGES[id].extensions).join(', ');

export async function openInput(given: string, options: InputOptions = {}): Promise<Input> {
  const stats = statOf(given);
  if (stats.isDirectory()) return openFolder(given, options);
  if (isDatasetName(given)) return openDataset(given, options);
  const language = languageOfPath(given);
  if (!language) {
    const datasets = DATASET_EXTENSIONS.join(', ');
    throw new InputError(`${given} is not a source file (${EXTENSIONS}) or a data set (${datasets}), by its name.`);
  }
  const source: SourcePath = { kind: 'file', path: given, name: path.basename(given), language, size: stats.size };
  return { kind: 'file', path: given, languages: [language], sources: [source], unreadable: [], leftOut: [] };
}

/** For an input that only lends its code, such as a corpus. Its labels don't matter. */
export function openSecondInput(given: string, options: InputOptions): Promise<Input> {
  return openInput(given, { ...options, labelColumn: false, secondary: true });
}

function openFolder(given: string, options: InputOptions): Sources {
  const tree = readTree(given, options);
  const { sources, unreadable, leftOut } = tree;
  if (leftOut.length > 0) options.note?.(describeLeftOut(given, leftOut));
  if (sources.length === 0) {
    const lines = [`${given} has no source files (${EXTENSIONS}).`];
    if (leftOut.some(({ cause }) => cause !== 'matched by --exclude')) lines.push('To read more, give --no-ignore.');
    throw new InputError([...lines, ...unreadable.map(({ path, problem }) => `${path}: ${problem}`)].join('\n'));
  }
  const count = (id: LanguageId): number => sources.filter(({ language }) => language === id).length;
  const languages = LANGUAGE_IDS.filter(count).sort((a, b) => count(b) - count(a));
  return { kind: 'folder', path: given, languages, ...tree };
}

/** The input as a classifier reads it: its labels may be that model's words, and a row with any other is skipped. */
export function withLabelsOf(input: Input, manifest: Manifest): Input {
  return input.kind === 'dataset' && 'labels' in manifest ? { ...input, labels: manifest.labels } : input;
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
  const sources = input.sources.filter((source) => source.language === language);
  return fileUnits([...unreadableOf(input, language), ...sources]);
}

/** A folder that can't be listed may hold any language. It goes along as a file that can't be read, and is so counted. */
export function unreadableOf({ unreadable }: Sources, language: LanguageId): SourcePath[] {
  return unreadable.map((folder) => ({ kind: 'file', ...folder, language, size: 0 }));
}

export function fileUnits(sources: readonly SourcePath[]): FileUnit[] {
  return sources.map((source, index) => ({ ...source, fraction: (index + 1) / sources.length }));
}
