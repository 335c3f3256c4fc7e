// A model's folder may be a stranger's, so whether a name or a link stays inside it is decided here and nowhere else.
import { existsSync, lstatSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { InputError } from '../engine/errors';

/** A colon names a drive or a stream on Windows. U+FFFD stands for bytes that other programs read differently. */
const BAD_CHARACTER = /[:\p{Cc}\uFFFD]/u;
/** Windows drops the dots and spaces that end a name. */
const PARENT = /^\.\.[. ]*$/;
/** On Windows these are devices, in any folder and with any extension. */
const DEVICE = /^(con|prn|aux|nul|com\d|lpt\d|conin\$|conout\$) *(\.|$)/i;

/** Hugging Face's cache keeps a model in REPOSITORY/snapshots/REVISION, as links to files that are stored once. */
const SNAPSHOT = /^(.*)[/\\]snapshots[/\\][^/\\]+/;
/** Those files are in REPOSITORY/blobs, or in a store that all the repositories beside it share. */
const BLOB = /^(blobs\/[^/]+|\.\.\/blobs\/[0-9a-f]{2}\/[0-9a-f]{64})$/;

/**
 * Checks a path that the file `namedBy` gives, and returns its plainest form. The rules of every system apply on all of
 * them, so a folder that passes in CI is safe on a laptop too.
 */
export function innerName(name: string, namedBy: string): string {
  const parts = name.split(/[/\\]/);
  const isAbsolute = parts[0] === '';
  if (isAbsolute || BAD_CHARACTER.test(name) || parts.some((part) => PARENT.test(part) || DEVICE.test(part))) {
    throw new InputError(`${namedBy} names ${JSON.stringify(name)}, which is not a path inside the model's folder.`);
  }
  return path.normalize(name).replaceAll(path.sep, '/');
}

/** Whether a file is somewhere below a folder once all links are followed. Both must exist. */
export function liesIn(folder: string, file: string): boolean {
  return realpathSync(file).startsWith(path.join(realpathSync(folder), path.sep));
}

function isOwnFile(folder: string, file: string): boolean {
  // A link may lead nowhere.
  if (!existsSync(file)) return false;
  if (liesIn(folder, file)) return true;
  const repository = SNAPSHOT.exec(realpathSync(folder))?.[1];
  return repository !== undefined && BLOB.test(path.relative(repository, realpathSync(file)).replaceAll(path.sep, '/'));
}

/** Call it before a file's bytes go into an output, which the user may well pass on. */
export function requireOwnFile(folder: string, file: string): void {
  if (isOwnFile(folder, file)) return;
  throw new InputError(
    `${file} is a link that leads out of the model's folder. Remove it, or if you trust it, put a copy in its place.`,
  );
}

/**
 * Where to store one of our files at the top of a model's folder. A link that leads out is refused. Any other link
 * becomes a copy, because other revisions in Hugging Face's cache may share the file that it leads to.
 */
export function writableFileIn(folder: string, name: string): string {
  const file = path.join(folder, name);
  if (!lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink()) return file;
  requireOwnFile(folder, file);
  const contents = readFileSync(file);
  rmSync(file);
  writeFileSync(file, contents);
  return file;
}
