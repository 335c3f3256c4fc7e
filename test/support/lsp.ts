import { execFileSync, spawn } from 'node:child_process';
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from 'vscode-languageserver-protocol/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { ROOT } from './data';

const CAPABILITIES = {
  textDocument: { hover: { contentFormat: ['markdown'] } },
  workspace: { applyEdit: true, workspaceEdit: { documentChanges: true } },
};

/** A plain LSP client of the built server. `wrapper` is a program to run it under. */
export async function startServer(settings = {}, wrapper: string[] = []) {
  const [program, ...args] = [
    ...wrapper,
    process.env.MISNOMER_NODE ?? process.execPath,
    `${ROOT}/dist/cli.js`,
    'lsp',
    '--stdio',
  ];
  const server = spawn(program, args, {
    stdio: ['pipe', 'pipe', 'inherit'],
    env: { ...process.env, ORT_DISABLE_TELEMETRY: undefined },
  });
  const connection = createMessageConnection(
    new StreamMessageReader(server.stdout),
    new StreamMessageWriter(server.stdin),
  );
  const messages: string[] = [];
  const applied = [];
  connection.onNotification('window/showMessage', ({ message }) => void messages.push(message));
  connection.onRequest('window/showMessageRequest', ({ message }) => (messages.push(message), null));
  connection.onRequest('workspace/applyEdit', ({ edit }) => (applied.push(edit), { applied: true }));
  connection.listen();
  // eslint-disable-next-line @typescript-eslint/no-explicit-any
  const ask = (method: string, ...params: unknown[]): Promise<any> => connection.sendRequest(method, ...params);
  await ask('initialize', {
    processId: null,
    rootUri: null,
    capabilities: CAPABILITIES,
    initializationOptions: { settings },
  });

  function open(uri: string, languageId: string, text: string) {
    const model = TextDocument.create(uri, languageId, 1, text);
    const textDocument = { uri };
    void connection.sendNotification('textDocument/didOpen', { textDocument: { uri, languageId, version: 1, text } });
    const at = (place: string | number) =>
      model.positionAt(typeof place === 'number' ? place : model.getText().indexOf(place));
    const change = (edits) => {
      const contentChanges = edits
        .toSorted((a, b) => model.offsetAt(b.range.start) - model.offsetAt(a.range.start))
        .map(({ range, newText }) => ({ range, text: newText }));
      TextDocument.update(model, contentChanges, model.version + 1);
      void connection.sendNotification('textDocument/didChange', {
        textDocument: { uri, version: model.version },
        contentChanges,
      });
    };
    return {
      uri,
      at,
      change,
      text: () => model.getText(),
      type: (place: string | number, newText: string) =>
        change([{ range: { start: at(place), end: at(place) }, newText }]),
      hover: async (place: string | number) =>
        (await ask('textDocument/hover', { textDocument, position: at(place) }))?.contents.value,
      hints: async (range = { start: at(0), end: at(Infinity) }) =>
        (await ask('textDocument/inlayHint', { textDocument, range })).map(({ label }) => label),
      mentions: (place: string) => ask('textDocument/documentHighlight', { textDocument, position: at(place) }),
      actions: (place: string | number, triggerKind = 1) =>
        ask('textDocument/codeAction', {
          textDocument,
          range: { start: at(place), end: at(place) },
          context: { diagnostics: [], triggerKind },
        }),
      run: (command: string, place: string, more = {}) =>
        ask('workspace/executeCommand', { command, arguments: [{ uri, position: at(place), ...more }] }),
      close: () => connection.sendNotification('textDocument/didClose', { textDocument }),
    };
  }
  return {
    ...{ ask, open, messages, applied, pid: server.pid! },
    children: () =>
      execFileSync('pgrep', ['-P', String(server.pid)], { encoding: 'utf8' })
        .trim()
        .split('\n')
        .map(Number),
    async stop() {
      await ask('shutdown');
      const closed = new Promise((resolve) => server.on('close', resolve));
      await connection.sendNotification('exit');
      await closed;
    },
  };
}

export const editsOf = (action) => action.edit.documentChanges[0].edits;
