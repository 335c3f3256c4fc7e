// Finds the source files under a folder.
import { type Dirent, existsSync, readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { languageOfPath } from '../engine/languages/catalogue';
import { type IgnoreRules, isIgnored, patternsOf, rulesAbove, rulesBelow, rulesIn } from './git-ignores';
import { causeOf, reading } from './text';
import type { FileUnit } from './units';

export type SourcePath = Omit<FileUnit, 'fraction'>;

export interface TreeOptions {
  /** As in a .gitignore in the folder. */
  exclude?: string[];
  /** False also reads what git ignores, node_modules and virtual environments. */
  ignore?: boolean;
}

/** A source file or a whole folder that was left out on purpose. */
export interface LeftOut {
  /** Within the tree. A folder's ends in `/`. */
  name: string;
  cause: 'ignored by git' | 'installed packages' | 'matched by --exclude';
}

export interface Tree {
  sources: SourcePath[];
  /** Folders that can't be listed. */
  unreadable: Pick<SourcePath, 'path' | 'name' | 'problem'>[];
  leftOut: LeftOut[];
}

/** What venv and conda put at the top of an environment, whatever it is named. */
const ENVIRONMENT_MARKS = ['pyvenv.cfg', 'conda-meta'];

/** Never reads hidden files and folders, such as `.git`. A link to a folder isn't followed: it may loop. */
export function readTree(root: string, { exclude = [], ignore = true }: TreeOptions): Tree {
  const tree: Tree = { sources: [], unreadable: [], leftOut: [] };
  const excluded = patternsOf(exclude.map(asPattern).join('\n'));

  function causeToLeave(folder: string, entry: string, rules: IgnoreRules): LeftOut['cause'] | undefined {
    if (excluded.ignores(folder + entry)) return 'matched by --exclude';
    if (!ignore) return undefined;
    if (entry.endsWith('/') && holdsPackages(path.join(root, folder, entry))) return 'installed packages';
    return isIgnored(rules, entry) ? 'ignored by git' : undefined;
  }

  function walk(folder: string, entries: Dirent[], inherited: IgnoreRules): void {
    const rules = rulesIn(path.join(root, folder), inherited);
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const language = languageOfPath(entry.name);
      if (entry.name.startsWith('.') || !(language || entry.isDirectory())) continue;
      const own = entry.isDirectory() ? `${entry.name}/` : entry.name;
      const found = { name: folder + own, path: path.join(root, folder, own) };
      const cause = causeToLeave(folder, own, rules);
      if (cause) tree.leftOut.push({ name: found.name, cause });
      else if (entry.isDirectory()) enter(found, rulesBelow(rules, own));
      else tree.sources.push({ kind: 'file', ...found, language: language!, ...sizeOf(found.path) });
    }
  }

  function enter(folder: Pick<SourcePath, 'path' | 'name'>, inherited: IgnoreRules): void {
    let entries: Dirent[];
    try {
      entries = readdirSync(folder.path, { withFileTypes: true });
    } catch (error) {
      tree.unreadable.push({ ...folder, problem: problemOf('The folder', folder.path, error) });
      return;
    }
    walk(folder.name, entries, inherited);
  }

  const entries = reading(root, () => readdirSync(root, { withFileTypes: true }));
  walk('', entries, rulesAbove(root));
  return tree;
}

/** Whether this one of the `exclude` patterns left anything out. */
export function wasExcluded({ leftOut }: Tree, pattern: string): boolean {
  const excluded = patternsOf(asPattern(pattern));
  return leftOut.some(({ name }) => excluded.ignores(name));
}

/** Such as `Left out 2 folders and 1 file of src (ignored by git: 2, installed packages: 1).` */
export function describeLeftOut(root: string, leftOut: readonly LeftOut[]): string {
  const folders = leftOut.filter(({ name }) => name.endsWith('/')).length;
  const kinds = Object.entries({ folder: folders, file: leftOut.length - folders })
    .filter(([, count]) => count > 0)
    .map(([noun, count]) => `${count} ${noun}${count === 1 ? '' : 's'}`);
  const causes = [...new Set(leftOut.map(({ cause }) => cause))]
    .sort()
    .map((cause) => `${cause}: ${leftOut.filter((it) => it.cause === cause).length}`);
  return `Left out ${kinds.join(' and ')} of ${root} (${causes.join(', ')}).`;
}

/** A shell completes `./vendor`, which git's patterns spell `/vendor`. */
function asPattern(given: string): string {
  return given.replace(/^\.\//, '/');
}

function holdsPackages(folder: string): boolean {
  return path.basename(folder) === 'node_modules' || ENVIRONMENT_MARKS.some((it) => existsSync(path.join(folder, it)));
}

function sizeOf(file: string): Pick<SourcePath, 'size' | 'problem'> {
  try {
    return { size: statSync(file).size };
  } catch (error) {
    return { size: 0, problem: problemOf('The file', file, error) };
  }
}

function problemOf(subject: string, file: string, error: unknown): string {
  // Node.js puts this character for the bytes of a name that aren't UTF-8, and then finds nothing by that name.
  if (path.basename(file).includes('\uFFFD')) return `${subject}'s name is not valid UTF-8. Rename it.`;
  return `${subject} can't be read (${causeOf(error)}).`;
}
