import * as vscode from 'vscode';
import type { LanguageClient, Range, RequestType } from 'vscode-languageclient/node';
import { shareOf } from '../../server/src/display';
import {
  type DocumentRanges,
  FlipsRequest,
  LocalsRequest,
  UnseenRequest,
  type VariableEffect,
} from '../../server/src/protocol';
import { FlipMarks } from './flips';
import type { Focus } from './focus';
import { isSupported } from './languages';

/** Lines beyond the visible ones that are decorated too, so that scrolling finds them ready. */
const MARGIN = 40;

/** The least share of the function's largest effect that earns each shade. */
const SHADES = [
  { color: 'misnomer.effectHigh', from: 0.6 },
  { color: 'misnomer.effectMedium', from: 0.3 },
  { color: 'misnomer.effectLow', from: 0.08 },
];

/** Decorations rather than semantic tokens: VS Code takes those from one provider only, which should be the language's. */
export function registerDecorations(client: LanguageClient, focus: Focus): vscode.Disposable[] {
  const create = (options: vscode.DecorationRenderOptions): vscode.TextEditorDecorationType =>
    vscode.window.createTextEditorDecorationType({
      rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
      ...options,
    });
  const local = create({
    borderStyle: 'dotted',
    borderWidth: '0 0 1px 0',
    borderColor: new vscode.ThemeColor('misnomer.local'),
  });
  const unseen = create({ opacity: '0.5' });
  const shades = SHADES.map(({ color }) =>
    create({ backgroundColor: new vscode.ThemeColor(color), borderRadius: '3px' }),
  );
  const flips = new FlipMarks();
  const { protocol2CodeConverter: toCode, code2ProtocolConverter: toProtocol } = client;

  const mark = (editor: vscode.TextEditor, type: vscode.TextEditorDecorationType, ranges: Range[]): void =>
    editor.setDecorations(
      type,
      ranges.map((range) => toCode.asRange(range)),
    );

  const shade = (editor: vscode.TextEditor, effects: VariableEffect[]): void => {
    const share = shareOf(effects);
    shades.forEach((type, level) => {
      const chosen = effects.filter((variable) => SHADES.findIndex(({ from }) => share(variable) >= from) === level);
      mark(
        editor,
        type,
        chosen.flatMap(({ occurrences }) => occurrences),
      );
    });
  };

  const listener = focus.onDidSettle(({ editor: active, token, effects }) => {
    for (const editor of vscode.window.visibleTextEditors) {
      if (editor === active) void effects.then((found) => found && shade(editor, found));
      else shade(editor, []);
      const ranges = editor.visibleRanges.map(({ start, end }) =>
        toProtocol.asRange(new vscode.Range(Math.max(0, start.line - MARGIN), 0, end.line + MARGIN, 0)),
      );
      const params = { uri: editor.document.uri.toString(), ranges };
      const draw = <T>(request: RequestType<DocumentRanges, T[], void>, show: (found: T[]) => void): void => {
        if (isSupported(editor.document)) void focus.ask(request, params, token).then((found) => found && show(found));
        else show([]);
      };
      draw(LocalsRequest, (found) => mark(editor, local, found));
      draw(UnseenRequest, (found) => mark(editor, unseen, found));
      draw(FlipsRequest, (found) => flips.show(editor, found));
    }
  });
  return [listener, local, unseen, flips, ...shades];
}
