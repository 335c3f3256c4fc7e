import type { Position, Range, TextDocumentContentChangeEvent } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import { isInputError } from '../engine/errors';
import type { Documented, SourceFunction, Variable } from '../engine/languages/language';
import type { Language, SourceFile } from '../engine/languages/source-file';
import type { Span, TextEdit } from '../engine/syntax/edits';
import { surroundingsOf } from '../host/surroundings';
import type { Change, Explanation } from '../protocol';
import { Baselines } from './baselines';

let revisions = 0;

/**
 * An open document. An edit frees the previous tree, so a request takes what it needs from `file` before it awaits
 * anything, or checks `revision` afterwards.
 */
export class OpenDocument implements Disposable {
  readonly baselines = new Baselines();
  /** Undefined for an untitled document. */
  readonly path: string | undefined;
  /** Unlike a version, it isn't used again after the document is closed and reopened. */
  revision = ++revisions;
  /** Undefined while the text is past the limits; `problem` then says so. */
  file: SourceFile | undefined;
  problem: string | undefined;
  /** The last answer to "Why this prediction?", and where its function starts. */
  explained: { start: number; reasons: Explanation } | undefined;

  constructor(
    readonly text: TextDocument,
    readonly language: Language,
  ) {
    const uri = URI.parse(text.uri);
    this.path = uri.scheme === 'file' ? uri.fsPath : undefined;
    this.parse();
  }

  update(changes: TextDocumentContentChangeEvent[], version: number): void {
    TextDocument.update(this.text, changes, version);
    this.revision = ++revisions;
    this.explained = undefined;
    using previous = this.file;
    this.parse(previous);
    if (previous && this.file) this.baselines.follow(previous, this.file);
  }

  /** The innermost function around a position, of the kind that models are shown. */
  functionAt(position: Position): SourceFunction | undefined {
    return this.file?.functionsAt(this.text.offsetAt(position)).find(({ kind }) => kind === 'function');
  }

  /** Undefined for a function past the limits. */
  variablesOf(fn: SourceFunction): Variable[] | undefined {
    return withinLimits(() => this.file?.analysis.variables(fn));
  }

  variableAt(position: Position): { fn: SourceFunction; variable: Variable } | undefined {
    return withinLimits(() => this.file?.variableAt(this.text.offsetAt(position)));
  }

  documented(fn: SourceFunction): Documented | undefined {
    return withinLimits(() => this.file?.documented(fn));
  }

  textOf(span: Span): string {
    return this.text.getText().slice(span.start, span.end);
  }

  /** The text of a function's baseline, if it differs from the function. */
  baselineOf(fn: SourceFunction): string | undefined {
    const baseline = this.baselines.textOf(fn);
    return baseline === this.textOf(fn) ? undefined : baseline;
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

  [Symbol.dispose](): void {
    this.file?.[Symbol.dispose]();
    this.file = undefined;
    this.revision = ++revisions;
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

function withinLimits<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (isInputError(error)) return undefined;
    throw error;
  }
}
