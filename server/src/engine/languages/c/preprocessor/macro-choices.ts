import type { Macro } from './directives';
import type { FileFacts } from './file-facts';

/** Alternatives, each of which needs `width` readings to show all of its own. */
export interface Alternative {
  width: number;
}

export function totalWidth(alternatives: readonly Alternative[]): number {
  return alternatives.reduce((sum, { width }) => sum + width, 0);
}

/** The alternative that a choice falls on, and the choice that is left for what lies within it. */
export function choose<A extends Alternative>(alternatives: readonly A[], choice: number): [A, number] {
  let rest = choice % totalWidth(alternatives);
  let index = 0;
  while (rest >= alternatives[index]!.width) rest -= alternatives[index++]!.width;
  return [alternatives[index]!, rest];
}

interface Meaning extends Alternative {
  macro: Macro;
}

const NONE: Meaning[] = [];
const DEEPEST_MACRO = 200;

/** The meanings of each macro at one place in a file. */
export class MacroChoices {
  private readonly known = new Map<string, Meaning[]>();

  constructor(
    private readonly facts: FileFacts,
    private readonly position: number,
  ) {}

  meaningsOf(name: string, depth = 0): Meaning[] {
    if (!this.facts.definitions.has(name)) return NONE;
    if (this.known.has(name)) return this.known.get(name)!;
    const meanings = this.facts.macrosAt(name, this.position).map((macro) => ({ macro, width: 1 }));
    // Known before its bodies are read, since macros may mention each other.
    this.known.set(name, meanings);
    for (const meaning of depth < DEEPEST_MACRO ? meanings : NONE) {
      for (const { text } of meaning.macro.body) {
        if (text === name || meaning.macro.parameters?.includes(text)) continue;
        meaning.width = Math.max(meaning.width, totalWidth(this.meaningsOf(text, depth + 1)));
      }
    }
    return meanings;
  }
}
