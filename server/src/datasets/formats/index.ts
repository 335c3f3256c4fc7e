// Tells a data set's format, and opens it. CSV and Parquet have their own bundles, loaded only for such a file.
import { InputError } from '../../engine/errors';
import { headOf, isGzipped } from '../bytes';
import { isUsualTextColumn } from '../columns';
import { findFunctionsFile } from '../pairs';
import { openJsonArray, openJsonLines } from './json';
import { openPairs } from './pairs';
import type { Table } from './table';

export type Format = 'json-lines' | 'json-array' | 'csv' | 'tsv' | 'parquet' | 'pairs';

const FORMATS: Record<Format, { title: string; extensions: string[]; open: (path: string) => Promise<Table> }> = {
  'json-lines': { title: 'JSON Lines', extensions: ['.jsonl', '.json', '.ndjson'], open: openJsonLines },
  'json-array': { title: 'a JSON array', extensions: ['.json'], open: openJsonArray },
  csv: { title: 'CSV', extensions: ['.csv'], open: async (path) => (await import('./csv.js')).openCsv(path, ',') },
  tsv: { title: 'TSV', extensions: ['.tsv'], open: async (path) => (await import('./csv.js')).openCsv(path, '\t') },
  parquet: {
    title: 'Parquet',
    extensions: ['.parquet', '.pq'],
    open: async (path) => (await import('./parquet.js')).openParquet(path),
  },
  pairs: { title: 'a list of pairs', extensions: ['.txt', '.tsv'], open: openPairs },
};

export const DATASET_EXTENSIONS = [...new Set(Object.values(FORMATS).flatMap(({ extensions }) => extensions))];

function formatsNamedBy(path: string): Format[] {
  const name = path.toLowerCase().replace(/\.gz$/, '');
  return (Object.keys(FORMATS) as Format[]).filter((id) => FORMATS[id].extensions.some((it) => name.endsWith(it)));
}

export function isDatasetName(path: string): boolean {
  return formatsNamedBy(path).length > 0;
}

/** By the name, and by the first lines where two formats share it. `hasHeader` is the user's word that it is a table. */
export async function formatOf(path: string, hasHeader: boolean): Promise<Format> {
  const [format] = formatsNamedBy(path);
  if (!format) {
    const names = DATASET_EXTENSIONS.join(', ');
    throw new InputError(`${path} is not a data set: its name must end in one of ${names}, with or without .gz.`);
  }
  if (format === 'parquet' && isGzipped(path)) {
    throw new InputError(`${path} must be unzipped first, because Parquet is read from its end.`);
  }
  if (format === 'json-lines' && /^\s*\[\s*[{\]]/.test(await headOf(path))) return 'json-array';
  if (format === 'tsv' && !hasHeader && holdsPairs(path, await headOf(path))) return 'pairs';
  return format;
}

function holdsPairs(path: string, head: string): boolean {
  const [first = '', second = first] = head.trim().split(/\s*\n\s*/);
  if (first.split('\t').some((name) => isUsualTextColumn(name.replaceAll('"', '')))) return false;
  if (/^\d+\s+\d+(\s|$)/.test(first)) return true;
  // The ids are words, or there is a header.
  return findFunctionsFile(path) !== undefined && /^[^\s(]+\s+[^\s(]+(\s+[^\s(]+)*$/.test(second);
}

export function openTable(path: string, format: Format): Promise<Table> {
  return FORMATS[format].open(path);
}

/** Refuses a name under which a file of this format would be taken for another. */
export function requireNameFits(out: string, format: Format): void {
  const named = formatsNamedBy(out);
  const { title, extensions } = FORMATS[format];
  const fits = named.length === 0 || named.includes(format);
  if (fits && !(format === 'parquet' && isGzipped(out))) return;
  throw new InputError(`${out} would hold ${title}, as formats are not converted. End its name in ${extensions[0]}.`);
}
