import * as vscode from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import { PreviewNotification } from '../../server/src/protocol';

export const DIFF_SCHEME = 'misnomer-diff';

/** Shows two texts that are in no file side by side: a folder attack's edit, or what Revert would do. */
export class Diffs implements vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private readonly listeners: vscode.Disposable[];
  private shown = 0;

  constructor(client: LanguageClient) {
    const previews = new Map<number, Promise<vscode.Uri>>();
    this.listeners = [
      vscode.workspace.registerTextDocumentContentProvider(DIFF_SCHEME, {
        provideTextDocumentContent: ({ query }) => this.texts.get(query) ?? '',
      }),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => uri.scheme === DIFF_SCHEME && this.texts.delete(uri.query)),
      client.onNotification(PreviewNotification, async ({ id, uri, title, text }) => {
        const document = vscode.workspace.textDocuments.find((it) => it.uri.toString() === uri);
        if (text !== undefined)
          return void (document && previews.set(id, this.show(uri, title, document.getText(), text)));
        const side = await previews.get(id);
        previews.delete(id);
        if (side) await this.close(side);
      }),
    ];
  }

  /** The file's name gives the texts their colours. Gives the URI of the right side. */
  async show(file: string, title: string, left: string, right: string): Promise<vscode.Uri> {
    const sides = [left, right].map((text) => {
      const query = `${Date.now()}-${this.shown++}`;
      this.texts.set(query, text);
      return vscode.Uri.parse(file).with({ scheme: DIFF_SCHEME, query });
    });
    // As a preview, it would take the place of a file that is one.
    await vscode.commands.executeCommand('vscode.diff', ...sides, title, { preview: false });
    return sides[1]!;
  }

  dispose(): void {
    vscode.Disposable.from(...this.listeners).dispose();
  }

  private close(side: vscode.Uri): Thenable<boolean> {
    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
    return vscode.window.tabGroups.close(
      tabs.filter(
        ({ input }) => input instanceof vscode.TabInputTextDiff && input.modified.toString() === side.toString(),
      ),
    );
  }
}
