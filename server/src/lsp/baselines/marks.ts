// Follows single characters, and stretches of new text, through edits.
import { countAtMost, offsetMapper, sortEdits, type Span, type TextEdit } from '../../engine/syntax/edits';

/** The mark of a character that has been deleted. */
export const GONE = -1;

/** The character under each of a head's marks, but for the name's. */
const PARENTHESES = [undefined, '(', ')'];

/** Edits that all refer to one text, so that thousands of them, as from a formatter, cost no more than a sort. */
export class Batch {
  private readonly edits: TextEdit[];
  private readonly starts: number[];
  /** Where each edit's text is afterwards. */
  private readonly places = new Map<TextEdit, Span>();
  private readonly moved: (offset: number) => number;

  /** LSP gives each edit in the text that the one before it left. From the end backwards, that is the same text. */
  static allOf(edits: TextEdit[]): Batch[] {
    const runs: TextEdit[][] = [];
    for (const [at, edit] of edits.entries()) {
      const previous = edits[at - 1];
      if (previous && edit.end <= previous.start && edit.start < previous.start) runs.at(-1)!.push(edit);
      else runs.push([edit]);
    }
    return runs.map((run) => new Batch(run));
  }

  constructor(edits: TextEdit[]) {
    this.edits = sortEdits(edits);
    this.starts = this.edits.map(({ start }) => start);
    this.moved = offsetMapper(edits);
    let growth = 0;
    for (const edit of this.edits) {
      this.places.set(edit, { start: edit.start + growth, end: edit.start + growth + edit.text.length });
      growth += edit.text.length - (edit.end - edit.start);
    }
  }

  /** The edit that removes all of these marks at once. */
  removerOf(marks: number[]): TextEdit | undefined {
    const edit = this.editOver(marks[0]!);
    return marks.every((mark) => this.editOver(mark) === edit) ? edit : undefined;
  }

  /** Where a head's marks are afterwards. Replacing `sum(` by `total(` keeps the parenthesis. */
  shift(marks: number[]): number[] {
    if (this.removerOf(marks)) return marks.map(() => GONE);
    return marks.map((mark, at) => {
      const [edit, parenthesis] = [this.editOver(mark), PARENTHESES[at]];
      if (!edit) return mark === GONE ? GONE : this.moved(mark);
      const isKept = parenthesis !== undefined && edit.text.split(parenthesis).length === 2;
      return isKept ? this.placeOf(edit).start + edit.text.indexOf(parenthesis) : GONE;
    });
  }

  /** Where the new text lies afterwards: that of earlier batches, and this one's. */
  written(earlier: Span[]): Span[] {
    const along = (offset: number, side: keyof Span): number => {
      const edit = this.editOver(offset);
      return edit ? this.placeOf(edit)[side] : this.moved(offset);
    };
    const kept = earlier.map(({ start, end }) => ({ start: along(start, 'start'), end: along(end, 'end') }));
    return [...kept, ...this.edits.map((edit) => this.placeOf(edit))];
  }

  private editOver(offset: number): TextEdit | undefined {
    const edit = this.edits[countAtMost(this.starts, offset) - 1];
    return edit && offset < edit.end ? edit : undefined;
  }

  private placeOf(edit: TextEdit): Span {
    return this.places.get(edit)!;
  }
}
