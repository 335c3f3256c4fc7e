import type { Language } from '../languages/source-file';
import { subtokensOf } from '../models/subtokens';
import { findAll, isComment } from '../syntax/node';

/** The subtokens of a function's names and literals, much as a model's training would count them. */
export function wordsOf(language: Language, text: string): string[] {
  using parsed = language.parse(text);
  const leaves = findAll(parsed.copy(parsed.root), (node) => node.named && node.children.length === 0);
  return leaves.flatMap((leaf) => (isComment(leaf) ? [] : subtokensOf(parsed.textOf(leaf))));
}
