// Git's ignore rules, read from its files. Git itself is never run: a tree's .git/config can make it start any program.
import { existsSync, lstatSync, readFileSync, realpathSync } from 'node:fs';
import path from 'node:path';
import ignore, { type Ignore } from 'ignore';

/** The patterns of one file. */
interface Layer {
  patterns: Ignore;
  /** The way from the folder that they are for down to the current one: empty, or ending in `/`. */
  prefix: string;
}

/** What applies to the entries of one folder, the weakest first. */
export type IgnoreRules = readonly Layer[];

/** Letter case counts on every system, so that a tree gives the same results everywhere. */
export function patternsOf(text: string): Ignore {
  // Without the second option, a file that is named "..." would be refused as a path.
  return ignore({ ignorecase: false, allowRelativePaths: true }).add(text);
}

/** A folder's `name` ends in `/`. */
export function isIgnored(rules: IgnoreRules, name: string): boolean {
  const verdicts = rules.map(({ patterns, prefix }) => patterns.test(prefix + name));
  return verdicts.findLast(({ ignored, unignored }) => ignored || unignored)?.ignored ?? false;
}

/** `inherited`, with the folder's own rules. A repository within another starts afresh. */
export function rulesIn(folder: string, inherited: IgnoreRules): IgnoreRules {
  const outer = isRepository(folder) ? layersOf(path.join(gitFolderOf(folder), 'info', 'exclude')) : inherited;
  return [...outer, ...layersOf(path.join(folder, '.gitignore'))];
}

/** What a subfolder inherits. Its `name` ends in `/`. */
export function rulesBelow(rules: IgnoreRules, name: string): IgnoreRules {
  return rules.map(({ patterns, prefix }) => {
    const way = prefix + name;
    if (!patterns.ignores(way)) return { patterns, prefix: way };
    // A stronger file took the folder back, which these patterns must be told, or they would ignore all that it holds.
    const takenBack = `!/${way.replace(/[\\*?[\]]/g, '\\$&')}`;
    return { patterns: patternsOf('').add(patterns).add(takenBack), prefix: way };
  });
}

/** What `folder` inherits from those above it, up to its repository's root. */
export function rulesAbove(folder: string): IgnoreRules {
  const names: string[] = [];
  let current = realpathSync(folder);
  while (!isRepository(current)) {
    if (current === path.dirname(current)) return [];
    names.unshift(path.basename(current));
    current = path.dirname(current);
  }
  let rules: IgnoreRules = [];
  for (const name of names) {
    rules = rulesIn(current, rules);
    // The user asked for what lies in an ignored folder, so the rules that ignore it are dropped.
    rules = isIgnored(rules, `${name}/`) ? [] : rulesBelow(rules, `${name}/`);
    current = path.join(current, name);
  }
  return rules;
}

function isRepository(folder: string): boolean {
  return existsSync(path.join(folder, '.git'));
}

/** In a submodule or a linked worktree, .git is a file that names the real folder. */
function gitFolderOf(repository: string): string {
  const linked = /^gitdir: (.+)/.exec(textOf(path.join(repository, '.git')))?.[1];
  const own = path.resolve(repository, linked?.trim() ?? '.git');
  return path.resolve(own, textOf(path.join(own, 'commondir')).trim());
}

function layersOf(file: string): Layer[] {
  const text = textOf(file);
  return text === '' ? [] : [{ patterns: patternsOf(text), prefix: '' }];
}

/** As in git, a file that is missing, can't be read or is a link has no rules. */
function textOf(file: string): string {
  try {
    return lstatSync(file, { throwIfNoEntry: false })?.isFile() ? readFileSync(file, 'utf8') : '';
  } catch {
    return '';
  }
}
