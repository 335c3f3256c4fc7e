import type { Language } from '../languages/source-file';
import type { PathFeatures } from './paths';
import { SUMMED_SUBTOKENS, subtokensOf } from './subtokens';

interface Pattern {
  text: string;
  features: PathFeatures;
  /** Its plain identifiers in source order, each with the leaf that it is, if a sampled context ends there. */
  names: NonNullable<PathFeatures['identifiers']>;
}

const KEPT = 4;
const NAME = /[A-Za-z_]\w*/y;

/**
 * Remembers the last few functions that were parsed. A text that differs from one of them only in its identifiers has
 * the same tree, and so the same contexts: it needs no parse, and shares their paths in a batch.
 */
export class Renamings {
  private readonly patterns: Pattern[] = [];

  constructor(private readonly language: Language) {}

  remember(text: string, features: PathFeatures): void {
    const names = features.identifiers?.filter(({ start, end }) => this.isPlain(text.slice(start, end)));
    if (names && this.patterns.unshift({ text, features, names }) > KEPT) this.patterns.pop();
  }

  recall(text: string): PathFeatures | undefined {
    for (const pattern of this.patterns) {
      const leaves = this.leavesOf(text, pattern);
      if (leaves) return { ...pattern.features, leaves };
    }
    return undefined;
  }

  private leavesOf(text: string, pattern: Pattern): string[][] | undefined {
    const leaves = [...pattern.features.leaves];
    let [old, at] = [0, 0];
    let last = { name: '', words: [] as string[] };
    for (const { start, end, leaf } of pattern.names) {
      while (old < start) if (text.charCodeAt(at++) !== pattern.text.charCodeAt(old++)) return undefined;
      NAME.lastIndex = at;
      if (!NAME.test(text)) return undefined;
      const name = text.slice(at, NAME.lastIndex);
      [old, at] = [end, NAME.lastIndex];
      if (name.length === end - start && pattern.text.startsWith(name, start)) continue;
      if (name !== last.name) {
        if (!this.isPlain(name)) return undefined;
        last = { name, words: subtokensOf(name).slice(0, SUMMED_SUBTOKENS) };
      }
      if (leaf !== undefined) leaves[leaf] = last.words;
    }
    return text.slice(at) === pattern.text.slice(old) ? leaves : undefined;
  }

  /** A word that the grammar knows, such as `record` or `print`, can change the tree wherever it stands. */
  private isPlain(name: string): boolean {
    return /^[A-Za-z_]\w*$/.test(name) && !this.language.isGrammarWord(name);
  }
}
