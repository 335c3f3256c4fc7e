import type { SourceFunction } from '../engine/languages/language';
import type { Trail } from './baselines/trails';
import type { OpenDocument } from './document';

export interface PartnerText {
  name: string;
  text: string;
  /** Its baseline's text, or its own where it has none. */
  before: string;
}

/** The method that a clone model compares every other with. It follows edits, and keeps its text while it is closed. */
export class Partner {
  readonly uri: string;
  private open: { document: OpenDocument; trail: Trail } | undefined;
  private last: PartnerText | undefined;

  constructor(document: OpenDocument, fn: SourceFunction) {
    this.uri = document.text.uri;
    this.follow(document, fn);
  }

  /** Undefined while the method is not in its file. */
  read(): PartnerText | undefined {
    if (!this.open) return this.last;
    const { document, trail } = this.open;
    const fn = document.file && document.baselines.functionOf(document.file, trail);
    if (!fn) return undefined;
    const text = document.textOf(fn);
    return { name: fn.name, text, before: document.baselineOf(fn)?.text ?? text };
  }

  /** Call it before the document is disposed of. */
  close(): void {
    const last = this.read();
    this.last = last && { ...last, before: last.text };
    this.open = undefined;
  }

  /** Finds the method again by its text, or else by a name that no other has. */
  reopen(document: OpenDocument): void {
    const { last } = this;
    this.last = undefined;
    const namesakes = document.file?.analysis.functions().filter(({ name }) => name === last?.name) ?? [];
    const fn = namesakes.length === 1 ? namesakes[0] : namesakes.find((it) => document.textOf(it) === last?.text);
    if (fn) this.follow(document, fn);
  }

  private follow(document: OpenDocument, fn: SourceFunction): void {
    this.open = { document, trail: document.baselines.trailOf(document.file!, fn) };
  }
}
