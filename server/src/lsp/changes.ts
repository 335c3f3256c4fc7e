import type { Range, TextDocumentContentChangeEvent } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { applyEdits, differenceOf, lineDifferenceOf, type TextEdit } from '../engine/syntax/edits';

/** One key changes at most this many characters: it may type a pair of brackets, a CRLF or a surrogate pair. */
const KEYSTROKE = 2;

/** Makes a client's changes to a document, and gives each as an edit to the text that the one before it left. */
export function applyChanges(
  document: TextDocument,
  changes: TextDocumentContentChangeEvent[],
  version: number,
): TextEdit[] {
  const editOf = (change: TextDocumentContentChangeEvent): TextEdit =>
    'range' in change
      ? { start: document.offsetAt(change.range.start), end: document.offsetAt(change.range.end), text: change.text }
      : likelyEdit(document.getText(), change.text);

  // One at a time, a formatter's thousands of changes would each copy the whole text.
  if (changes.length !== 1 && areBackwards(changes)) {
    const edits = changes.map(editOf);
    TextDocument.update(document, [{ text: applyEdits(document.getText(), edits.toReversed()) }], version);
    return edits;
  }
  return changes.map((change) => {
    const edit = editOf(change);
    TextDocument.update(document, [change], version);
    return edit;
  });
}

/** Each lies before the last, so all of them refer to the same text. */
function areBackwards(changes: TextDocumentContentChangeEvent[]): boolean {
  const ranges = changes.flatMap((change) => ('range' in change ? change.range : []));
  const precedes = ({ end }: Range, { start }: Range): boolean =>
    (end.line - start.line || end.character - start.character) <= 0;
  return ranges.length === changes.length && ranges.every((range, at) => at === 0 || precedes(range, ranges[at - 1]!));
}

/** For a client that sends whole texts. A line that changed by more than a key may be new, however alike it starts. */
function likelyEdit(before: string, after: string): TextEdit {
  const edit = differenceOf(before, after);
  return edit.end - edit.start + edit.text.length <= KEYSTROKE ? edit : lineDifferenceOf(before, after);
}
