import { readdirSync, statSync } from 'node:fs';
import path from 'node:path';

/** Changes whenever a file is written, replaced or removed. */
export function stampOf(file: string): string {
  try {
    const { ino, size, mtimeMs, ctimeMs } = statSync(file);
    return `${ino} ${size} ${mtimeMs} ${ctimeMs}`;
  } catch {
    return 'missing';
  }
}

/** The names and stamps of a folder's own files, but for hidden ones, which file managers write. */
export function stampsIn(folder: string): string[] {
  try {
    const files = readdirSync(folder, { withFileTypes: true }).filter((it) => !it.isDirectory() && it.name[0] !== '.');
    return files.map(({ name }) => `${name} ${stampOf(path.join(folder, name))}`);
  } catch {
    return [];
  }
}
