import { execFileSync, spawn } from 'node:child_process';
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from 'vscode-languageserver-protocol/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { ROOT } from './data';

export const CAPABILITIES = {
  textDocument: {
    hover: { contentFormat: ['markdown'] },
    codeAction: { codeActionLiteralSupport: { codeActionKind: { valueSet: [] } }, disabledSupport: true },
  },
  workspace: { applyEdit: true, workspaceEdit: { documentChanges: true } },
};

/** Starts the built server, and says nothing to it. `wrapper` is a program to run it under. */
export function connect(wrapper: string[] = []) {
  const node = process.env.MISNOMER_NODE ?? process.execPath;
  const [program, ...args] = [...wrapper, node, `${ROOT}/dist/cli.js`, 'lsp', '--stdio'];
  const env = { ...process.env, ORT_DISABLE_TELEMETRY: undefined };
  const server = spawn(program, args, { stdio: ['pipe', 'pipe', 'inherit'], env });
  const reader = new StreamMessageReader(server.stdout);
  const connection = createMessageConnection(reader, new StreamMessageWriter(server.stdin));
  connection.listen();
  // eslint-disable-next-line @typescript-eslint/no-explicit-any
  const ask = (method: string, ...params: unknown[]): Promise<any> => connection.sendRequest(method, ...params);
  async function exit() {
    const closed = new Promise((resolve) => server.on('close', resolve));
    await connection.sendNotification('exit');
    return closed;
  }
  return { connection, ask, exit, pid: server.pid! };
}

interface Options {
  wrapper?: string[];
  capabilities?: object;
  /** More initialization options. */
  options?: object;
  /** What `workspace/configuration` is answered with. */
  section?: () => unknown;
  /** Sends the whole text with each change. */
  wholeTexts?: boolean;
}

/** A plain LSP client of the built server. */
export async function startServer(
  settings = {},
  { wrapper, capabilities = CAPABILITIES, options, section, wholeTexts }: Options = {},
) {
  const { connection, ask, exit, pid } = connect(wrapper);
  const notify = (method: string, params: unknown) => void connection.sendNotification(method, params);
  const messages: string[] = [];
  const questions: string[] = [];
  const applied = [];
  const documents = new Map<string, ReturnType<typeof open>>();
  /** What the user does: takes the first choice or none, and lets edits be made or only looks at them. */
  const user = { agrees: false, applies: true };

  connection.onNotification('window/showMessage', ({ message }) => void messages.push(message));
  connection.onRequest('window/showMessageRequest', ({ message, actions }) => {
    questions.push(message);
    return user.agrees ? actions[0] : null;
  });
  connection.onRequest('workspace/configuration', () => [section!()]);
  connection.onRequest('workspace/applyEdit', async ({ edit }) => {
    const [{ textDocument, edits }] = edit.documentChanges;
    applied.push(edits);
    // An editor takes a moment, and here trusts the server not to send an edit twice.
    await new Promise((resolve) => setImmediate(resolve));
    if (user.applies) documents.get(textDocument.uri)!.change(edits);
    return { applied: user.applies };
  });
  await ask('initialize', {
    processId: null,
    rootUri: null,
    capabilities,
    initializationOptions: { settings, ...options },
  });
  notify('initialized', {});

  function open(uri: string, languageId: string, text: string) {
    const model = TextDocument.create(uri, languageId, 1, text);
    const textDocument = { uri };
    notify('textDocument/didOpen', { textDocument: { uri, languageId, version: 1, text } });
    const offsetOf = (place: string | number) => {
      if (typeof place === 'number') return place;
      if (!model.getText().includes(place)) throw new Error(`The document has no "${place}".`);
      return model.getText().indexOf(place);
    };
    const at = (place: string | number) => model.positionAt(offsetOf(place));
    const change = (edits) => {
      const changes = edits
        .toSorted((a, b) => model.offsetAt(b.range.start) - model.offsetAt(a.range.start))
        .map(({ range, newText }) => ({ range, text: newText }));
      TextDocument.update(model, changes, model.version + 1);
      const contentChanges = wholeTexts ? [{ text: model.getText() }] : changes;
      notify('textDocument/didChange', { textDocument: { uri, version: model.version }, contentChanges });
    };
    const splice = (start: number, end: number, newText: string) =>
      change([{ range: { start: at(start), end: at(end) }, newText }]);
    const hints = (range = { start: at(0), end: at(Infinity) }) =>
      ask('textDocument/inlayHint', { textDocument, range });
    const document = {
      ...{ uri, at, change, splice, model },
      text: () => model.getText(),
      /** Inserts text in one go. */
      paste: (place: string | number, text: string) => splice(offsetOf(place), offsetOf(place), text),
      type(place: string | number, text: string) {
        const start = offsetOf(place);
        for (let key = 0; key < text.length; key++) splice(start + key, start + key, text[key]);
      },
      replace: (old: string, text: string) => splice(offsetOf(old), offsetOf(old) + old.length, text),
      hover: async (place: string | number) =>
        (await ask('textDocument/hover', { textDocument, position: at(place) }))?.contents.value,
      hints: async (range?) => (await hints(range)).map(({ label }) => label),
      /** The hint on the line that holds a place. */
      hint: async (place: string | number) => (await hints({ start: at(place), end: at(place) }))[0]?.label,
      mentions: (place: string) => ask('textDocument/documentHighlight', { textDocument, position: at(place) }),
      actions: (place: string | number, context = {}) =>
        ask('textDocument/codeAction', {
          textDocument,
          range: { start: at(place), end: at(place) },
          context: { diagnostics: [], triggerKind: 1, ...context },
        }),
      /** Takes the first code action whose title matches. */
      async take(place: string | number, title: RegExp) {
        const actions = await document.actions(place);
        const action = actions.find((it) => it.edit && title.test(it.title));
        if (!action) throw new Error(`No action matches ${title}: ${actions.map((it) => it.title).join('; ')}`);
        change(editsOf(action));
        return action;
      },
      run: (command: string, place: string | number, more = {}) =>
        ask('workspace/executeCommand', {
          command: `misnomer.${command}`,
          arguments: [{ uri, position: at(place), ...more }],
        }),
      saved: () => notify('textDocument/didSave', { textDocument }),
      close: () => notify('textDocument/didClose', { textDocument }),
    };
    documents.set(uri, document);
    return document;
  }
  return {
    ...{ ask, notify, connection, open, messages, questions, applied, user, pid },
    configure: (misnomer: unknown) => notify('workspace/didChangeConfiguration', { settings: { misnomer } }),
    children: () =>
      execFileSync('pgrep', ['-P', String(pid)], { encoding: 'utf8' })
        .trim()
        .split('\n')
        .map(Number),
    stop: () => ask('shutdown').then(exit),
  };
}

export const editsOf = (action) => action.edit.documentChanges[0].edits;
