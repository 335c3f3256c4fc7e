import * as vscode from 'vscode';
import type { Flip } from '../../server/src/protocol';

/** A hint that ends past this column may be out of view, so its answer is repeated beside the function's name. */
const SURE_COLUMNS = { alone: 80, split: 40 };

/** Makes a function whose answer has changed stand out. An inlay hint can't be given a colour of its own. */
export class FlipMarks implements vscode.Disposable {
  private readonly line = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor('misnomer.changedLine'),
    borderColor: new vscode.ThemeColor('misnomer.changed'),
    borderStyle: 'solid',
    borderWidth: '0 0 0 3px',
    overviewRulerColor: new vscode.ThemeColor('misnomer.changed'),
    overviewRulerLane: vscode.OverviewRulerLane.Right,
  });
  /** A hint takes the style of a range that has it inside: from the character before it, to the next line. */
  private readonly hint = vscode.window.createTextEditorDecorationType({
    color: new vscode.ThemeColor('misnomer.changed'),
    fontWeight: 'bold',
    rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
  });
  private readonly badge = vscode.window.createTextEditorDecorationType({
    after: {
      color: new vscode.ThemeColor('editor.background'),
      backgroundColor: new vscode.ThemeColor('misnomer.changed'),
      fontWeight: 'bold',
      margin: '0 0.5ch',
    },
  });

  show(editor: vscode.TextEditor, flips: Flip[]): void {
    const rangeOf = ({ name: { start, end } }: Flip): vscode.Range =>
      new vscode.Range(start.line, start.character, end.line, end.character);
    const columns = SURE_COLUMNS[vscode.window.tabGroups.all.length > 1 ? 'split' : 'alone'];
    const long = flips.filter(({ hint, change }) => hint.character + change.length > columns);
    editor.setDecorations(this.line, flips.map(rangeOf));
    editor.setDecorations(
      this.hint,
      flips.map(({ hint }) => new vscode.Range(hint.line, hint.character - 1, hint.line + 1, 0)),
    );
    editor.setDecorations(
      this.badge,
      long.map((flip) => ({
        range: rangeOf(flip),
        renderOptions: { after: { contentText: `\u00a0→ ${flip.answer}\u00a0` } },
      })),
    );
  }

  dispose(): void {
    vscode.Disposable.from(this.line, this.hint, this.badge).dispose();
  }
}
