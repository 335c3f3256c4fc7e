import type { Span } from '../syntax/edits';

/** A place where a function's doc comment names something that may be one of its parameters. */
export interface DocName extends Span {
  name: string;
  /** True where the comment describes the parameter, as `@param` does, and false where its prose refers to it. */
  describes: boolean;
}

export function spansNamed(names: readonly DocName[], name: string): Span[] {
  return names
    .filter((it) => it.name === name)
    .map(({ start, end }) => ({ start, end }))
    .sort((a, b) => a.start - b.start);
}

/** A parameter that took the name of a leftover `@param` would take over its description too, and likewise prose. */
export function describedRefusal(names: readonly DocName[], name: string): string | undefined {
  const isTaken = names.some((it) => it.name === name);
  return isTaken ? `The comment above the function already uses the name ${name}.` : undefined;
}

/** How many lines end in a stretch of text. Two between comments mean a blank line. */
export function countLineEnds(text: string): number {
  return text.match(/\r\n?|\n/g)?.length ?? 0;
}
