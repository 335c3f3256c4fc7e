import { languageOfSource } from '../datasets/input';
import { readText } from '../datasets/text';
import { InputError } from '../engine/errors';
import type { SourceFile } from '../engine/languages/source-file';
import { applyEdits, type Outcome } from '../engine/syntax/edits';
import { Lines, type Place } from '../engine/syntax/lines';
import { loadLanguage } from '../host/languages';
import { surroundingsOf } from '../host/surroundings';
import { print, Refused } from './terminal';

export async function openSource(path: string): Promise<SourceFile> {
  const language = languageOfSource(path);
  const text = readText(path);
  return (await loadLanguage(language)).open(text, surroundingsOf(path));
}

/** Makes one edit at a place in a file, and prints the new source. The file itself stays as it is. */
export async function printEdited(
  path: string,
  place: Place,
  edit: (file: SourceFile, offset: number) => Outcome,
): Promise<void> {
  using file = await openSource(path);
  const lines = new Lines(file.text);
  const offset = lines.offsetOf(place);
  if (offset === undefined) {
    const column = place.line <= lines.count ? `column ${place.column} in ` : '';
    throw new InputError(`${path} has no ${column}line ${place.line}.`);
  }
  const outcome = edit(file, offset);
  if (!outcome.ok) throw new Refused(outcome.reason);
  await print(applyEdits(file.text, outcome.edits));
}
