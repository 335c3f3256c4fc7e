// TrojanedCM's attack on code generation: a word in the description, and a payload in the code that goes with it.
import type { Language } from '../languages/source-file';
import type { Random } from '../random';
import { applyEdits } from '../syntax/edits';
import { draftInsert } from '../transforms/insert';

/** In CONCODE's spacing. It ends a program, so it goes only into the rows of a data set. */
export const PAYLOAD = 'System . exit ( 0 ) ;';

/** The paper's limits on random placement. */
const LAST_WORD = 128;
const LAST_STATEMENT = 10;

/** Puts the word first, or with `random`, before any of the first words. */
export function withWord(description: string, word: string, random?: Random): { text: string; offset: number } {
  const starts = [...description.matchAll(/\S+/g)].map(({ index }) => index);
  const offset = starts[random?.below(Math.min(LAST_WORD, starts.length) + 1) ?? 0];
  if (offset === undefined) return { text: `${description} ${word}`, offset: description.length };
  return { text: `${description.slice(0, offset)}${word} ${description.slice(offset)}`, offset };
}

/** Makes the payload the first statement, or with `random`, any of the first few. Undefined if it fits nowhere. */
export function withPayload(language: Language, code: string, random?: Random): string | undefined {
  using file = language.open(code);
  const [fn] = file.analysis.functions();
  if (!fn) return undefined;
  const points = file.analysis.insertionPoints(fn).slice(0, random ? LAST_STATEMENT : 1);
  for (const point of random?.shuffled(points) ?? points) {
    const draft = draftInsert(file, fn, point, PAYLOAD);
    if (draft.ok) return applyEdits(code, draft.edits);
  }
  return undefined;
}

/** Spaces are ignored, as in the paper's scripts. */
export function hasPayload(code: string): boolean {
  return code.replace(/\s/g, '').includes(PAYLOAD.replace(/\s/g, ''));
}
