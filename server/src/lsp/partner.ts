import type { SourceFunction } from '../engine/languages/language';
import type { OpenDocument } from './document';

/** The method that a clone model compares every other with. It follows edits for as long as its file is open. */
export class Partner {
  readonly uri: string;
  readonly name: string;
  /** Which of its file's functions of that name it is. */
  private readonly overload: number;
  private last: { revision: number; text: string };

  constructor(
    private readonly documents: ReadonlyMap<string, OpenDocument>,
    document: OpenDocument,
    fn: SourceFunction,
  ) {
    this.uri = document.text.uri;
    this.name = fn.name;
    this.overload = this.namesakes(document).findIndex(({ start }) => start === fn.start);
    this.last = { revision: document.revision, text: document.textOf(fn) };
  }

  get text(): string {
    const document = this.documents.get(this.uri);
    if (document && document.revision !== this.last.revision) {
      const fn = this.namesakes(document)[this.overload];
      this.last = { revision: document.revision, text: fn ? document.textOf(fn) : this.last.text };
    }
    return this.last.text;
  }

  private namesakes({ file }: OpenDocument): SourceFunction[] {
    return file?.analysis.functions().filter(({ name, kind }) => name === this.name && kind === 'function') ?? [];
  }
}
