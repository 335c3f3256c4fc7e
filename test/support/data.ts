import { readFileSync } from 'node:fs';
import path from 'node:path';

export const ROOT = path.join(import.meta.dirname, '..', '..');
export const sample = (extension: string) => path.join(ROOT, 'media', 'samples', `samples.${extension}`);
export const example = (name: string) => path.join(ROOT, 'media', 'examples', name);
export const PAIRS = path.join(ROOT, 'test', 'models', 'pairs', 'pairs.txt');
export const read = (...parts: string[]) => readFileSync(path.join(...parts), 'utf8');
export const readJson = (...parts: string[]) => JSON.parse(read(...parts));

export const C_FUNCTIONS = read(sample('c')).trim().split('\n\n').slice(1);

/** Rows in Devign's layout. Each function is different, and its label has nothing to do with its code. */
export function devignRows(count: number) {
  return Array.from({ length: count }, (_, idx) => ({
    project: 'samples',
    target: Math.floor(idx / C_FUNCTIONS.length) % 2,
    func: C_FUNCTIONS[idx % C_FUNCTIONS.length].replace('(', `_${idx}(`),
    idx,
  }));
}
