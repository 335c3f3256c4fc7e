import { readFileSync, type Stats, statSync } from 'node:fs';
import { getSystemErrorMap } from 'node:util';
import { InputError, messageOf } from '../engine/errors';
import { LIMITS } from '../engine/limits';

/** It keeps a byte order mark, so that text which is written back has the bytes that it came with. */
const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

/** `subject` begins the message of a refusal: `The file`, `The row`, or a name. */
export function decode(bytes: Uint8Array, subject: string): string {
  requireText(bytes, subject);
  try {
    return utf8.decode(bytes);
  } catch {
    throw new InputError(`${subject} is not valid UTF-8. Convert it first, for example with iconv.`);
  }
}

export function requireText(bytes: Uint8Array, subject: string): void {
  if (bytes.includes(0)) throw new InputError(`${subject} is binary or UTF-16, not UTF-8 text.`);
}

export function readText(path: string, subject = path): string {
  const stats = statOf(path, subject);
  if (!stats.isFile()) throw new InputError(`${subject} is not a regular file.`);
  if (stats.size > LIMITS.fileCharacters) {
    throw new InputError(`${subject} is larger than the limit of ${LIMITS.fileCharacters} bytes.`);
  }
  const bytes = reading(subject, () => readFileSync(path));
  return decode(bytes, subject);
}

export function statOf(path: string, subject = path): Stats {
  return reading(subject, () => statSync(path));
}

export function reading<T>(subject: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw new InputError(`${subject} can't be read (${causeOf(error)}).`);
  }
}

/** A system error in words, without the call and the path that Node adds. */
export function causeOf(error: unknown): string {
  const { errno, syscall } = error as NodeJS.ErrnoException;
  return (syscall && getSystemErrorMap().get(errno!)?.[1]) ?? messageOf(error);
}
