/** Runs of capitals, capitalised or lower-case words, and words of scripts without case. */
const WORD = /\p{Lu}+(?![\p{Ll}\p{M}])|\p{Lu}?[\p{Ll}\p{M}]+|[\p{Lo}\p{Lm}\p{Lt}][\p{Lo}\p{Lm}\p{M}]*/gu;

/** Splits a name as code2seq does: at case changes, and at anything but a letter. `utf8Buf2` gives `utf`, `buf`. */
export function subtokensOf(name: string): string[] {
  return name.match(WORD)?.map((word) => word.toLowerCase()) ?? [];
}
