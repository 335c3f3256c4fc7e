import type { Position, Range, TextDocumentContentChangeEvent } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import { isInputError, unlessRefused } from '../engine/errors';
import type { Documented, SourceFunction, Variable } from '../engine/languages/language';
import type { Language, SourceFile } from '../engine/languages/source-file';
import type { Span, TextEdit } from '../engine/syntax/edits';
import { surroundingsOf } from '../host/surroundings';
import type { Change, Explanation } from '../protocol';
import { Baselines, type Saved } from './baselines/baselines';
import { Disk } from './baselines/disk';
import { applyChanges } from './changes';
import { Offers } from './offers';

let revisions = 0;

/**
 * An open document. An edit frees the previous tree, so a request takes what it needs from `file` before it awaits
 * anything, or checks `revision` afterwards.
 */
export class OpenDocument implements Disposable {
  baselines = new Baselines();
  /** It was opened without any text, and has not changed since. */
  blank: boolean;
  readonly offers = new Offers();
  /** Undefined for an untitled document. */
  readonly path: string | undefined;
  /** Unlike a version, it isn't used again after the document is closed and reopened. */
  revision = ++revisions;
  /** Undefined while the text is past the limits; `problem` then says so. */
  file: SourceFile | undefined;
  problem: string | undefined;
  /** The last answer to "Why this prediction?", and where its function starts. */
  explained: { start: number; reasons: Explanation } | undefined;
  private readonly disk: Disk | undefined;
  private undoReload: (() => void) | undefined;

  constructor(
    readonly text: TextDocument,
    readonly language: Language,
  ) {
    const uri = URI.parse(text.uri);
    this.path = uri.scheme === 'file' ? uri.fsPath : undefined;
    this.disk = this.path === undefined ? undefined : new Disk(this.path);
    this.blank = text.getText() === '';
    this.parse();
  }

  update(changes: TextDocumentContentChangeEvent[], version: number): void {
    const edits = applyChanges(this.text, changes, version);
    this.revision = ++revisions;
    this.explained = undefined;
    this.blank = false;
    using previous = this.file;
    this.parse(previous);
    const followed = previous && this.file && unlessRefused(() => this.follow(previous, edits, this.file!));
    // Past the limits nothing can be followed, and the text that comes next may be half-typed.
    if (!followed) this.baselines = new Baselines(true);
  }

  /** A save can reach the disk before its last edit reaches us, and so be taken for another program's write. */
  saved(): void {
    if (this.disk?.saved()) this.undoReload?.();
    this.undoReload = undefined;
    unlessRefused(() => this.file && this.baselines.saved(this.file));
  }

  /** Takes baselines that were saved for this very text. */
  restore(saved: Saved): void {
    this.baselines = new Baselines();
    unlessRefused(() => this.file && this.baselines.restore(this.file, structuredClone(saved)));
  }

  /** The innermost function around a position, of the kind that models are shown. */
  functionAt(position: Position): SourceFunction | undefined {
    return this.file?.functionsAt(this.text.offsetAt(position)).find(({ kind }) => kind === 'function');
  }

  /** Undefined for a function past the limits. */
  variablesOf(fn: SourceFunction): Variable[] | undefined {
    return unlessRefused(() => this.file?.analysis.variables(fn));
  }

  variableAt(position: Position): { fn: SourceFunction; variable: Variable } | undefined {
    return unlessRefused(() => this.file?.variableAt(this.text.offsetAt(position)));
  }

  documented(fn: SourceFunction): Documented | undefined {
    return unlessRefused(() => this.file?.documented(fn));
  }

  textOf(span: Span): string {
    return this.text.getText().slice(span.start, span.end);
  }

  baselineOf(fn: SourceFunction): ReturnType<Baselines['of']> {
    return this.baselines.of(this.file!, fn);
  }

  /** Whether the user chose the function's baseline. */
  isPinned(fn: SourceFunction): boolean {
    return this.baselines.historyOf(this.file!, fn)?.chosen?.origin === 'pinned';
  }

  rangeOf({ start, end }: Span): Range {
    return { start: this.text.positionAt(start), end: this.text.positionAt(end) };
  }

  spanOf({ start, end }: Range): Span {
    return { start: this.text.offsetAt(start), end: this.text.offsetAt(end) };
  }

  changeOf(edits: readonly TextEdit[]): Change {
    return {
      uri: this.text.uri,
      revision: this.revision,
      edits: edits.map((edit) => ({ range: this.rangeOf(edit), newText: edit.text })),
    };
  }

  /** A change that Revert can take back, once the client has made it. */
  offer(edits: TextEdit[]): Change {
    const change = this.changeOf(edits);
    this.offers.add(this.text.getText(), edits, change);
    return change;
  }

  [Symbol.dispose](): void {
    this.file?.[Symbol.dispose]();
    this.file = undefined;
    this.revision = ++revisions;
  }

  private follow(previous: SourceFile, edits: TextEdit[], file: SourceFile): true {
    const ours = this.offers.taken(file.text);
    const loaded = this.disk?.wasLoaded(previous.text, file.text);
    if (loaded) this.undoReload = undefined;
    if (loaded && !ours) this.undoReload = this.baselines.reload(previous, edits, file);
    else this.baselines.follow(previous, edits, file);
    if (ours) {
      using before = previous.edited(ours.text);
      this.baselines.recordOurs(before, ours.edits, file);
    }
    return true;
  }

  private parse(previous?: SourceFile): void {
    this.file = this.problem = undefined;
    try {
      const text = this.text.getText();
      this.file = previous?.edited(text) ?? this.language.open(text, surroundingsOf(this.path));
    } catch (error) {
      if (!isInputError(error)) throw error;
      this.problem = error.message;
    }
  }
}
