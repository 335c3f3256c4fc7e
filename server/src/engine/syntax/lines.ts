import { countAtMost } from './edits';

/** A 1-based line, and a 1-based column in UTF-16 units. */
export interface Place {
  line: number;
  column: number;
}

/** Converts between offsets and places. A byte order mark is not a column, as in editors. */
export class Lines {
  private readonly starts: number[];

  constructor(private readonly text: string) {
    this.starts = [text.startsWith('\uFEFF') ? 1 : 0];
    const lineEnd = /\r\n?|\n/g;
    while (lineEnd.test(text)) this.starts.push(lineEnd.lastIndex);
  }

  get count(): number {
    return this.starts.length;
  }

  placeOf(offset: number): Place {
    const line = Math.max(1, countAtMost(this.starts, offset));
    return { line, column: offset - this.starts[line - 1]! + 1 };
  }

  /** Undefined for a place that the text doesn't have. */
  offsetOf({ line, column }: Place): number | undefined {
    const start = this.starts[line - 1];
    if (start === undefined || column < 1) return undefined;
    const offset = start + column - 1;
    return offset < (this.starts[line] ?? this.text.length + 1) ? offset : undefined;
  }
}

/** Where the line that holds `offset` begins. */
export function lineStart(text: string, offset: number): number {
  let start = offset;
  while (start > 0 && text[start - 1] !== '\n' && text[start - 1] !== '\r') start--;
  return start;
}

/** The white space at the head of the line that holds `offset`. */
export function indentationAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(lineStart(text, offset), offset))![0];
}

/** The line end in use around `offset`. */
export function lineEndAt(text: string, offset: number): string {
  const start = lineStart(text, offset);
  return /\r\n?|\n/.exec(text.slice(Math.max(0, start - 2)))?.[0] ?? '\n';
}
