// What the protocol asks of any server, and how settings get to this one.
import { ErrorCodes } from 'vscode-languageserver-protocol';
import { expect, test } from 'vitest';
import { CAPABILITIES, connect } from '../support/lsp';
import { opened } from './opened';

const PULLING = { ...CAPABILITIES, workspace: { ...CAPABILITIES.workspace, configuration: true } };
const selected = async ({ server, document }) => (await server.ask('misnomer/models', { uri: document.uri })).selected;

test('requests are refused before initialize and after shutdown', async () => {
  const { ask, exit } = connect();
  const hover = () =>
    ask('textDocument/hover', { textDocument: { uri: 'untitled:a' }, position: { line: 0, character: 0 } });
  await expect(hover()).rejects.toMatchObject({ code: ErrorCodes.ServerNotInitialized });
  await ask('initialize', { processId: null, rootUri: null, capabilities: {} });
  expect(await hover()).toBeNull();
  await ask('shutdown');
  await expect(hover()).rejects.toMatchObject({ code: ErrorCodes.InvalidRequest });
  expect(await exit()).toBe(0);
});

test('a client that declares nothing gets commands and plain text, and is sent no request', async () => {
  const { server, document } = await opened('Statistics.java', { capabilities: {} });
  const unexpected = [];
  server.connection.onRequest((method) => void unexpected.push(method));
  const actions = await document.actions('sum = 0');
  expect(new Set(actions.map(({ command }) => typeof command))).toEqual(new Set(['string']));
  await server.ask('workspace/executeCommand', actions[0]);
  await document.run('pinBaseline', 'sum = 0');
  expect(await document.hover('sum = 0')).not.toMatch(/\*\*|`/);
  expect([server.applied, unexpected]).toEqual([[], []]);
  expect(server.messages).toEqual([expect.stringMatching(/doesn't let a language server edit/)]);
});

test('settings are asked for before the first answer, and again at each change', async () => {
  let section: unknown = { model: { c: 'c-defect-trojan-rename' } };
  const session = await opened('checksum.c', { capabilities: PULLING, section: () => section });
  expect(await selected(session)).toBe('c-defect-trojan-rename');
  section = { model: { c: 'c-defect-trojan-dead-code' } };
  session.server.notify('workspace/didChangeConfiguration', { settings: null });
  expect(await selected(session)).toBe('c-defect-trojan-dead-code');
});

test.each([null, {}])('the settings of initialize stay when the client has %j for the section', async (section) => {
  const settings = { model: { c: 'c-defect-trojan-rename' } };
  const session = await opened('checksum.c', { settings, capabilities: PULLING, section: () => section });
  expect(await selected(session)).toBe('c-defect-trojan-rename');
});

test('a wrong setting is named once, in plain words, and the others hold', async () => {
  const settings = {
    model: { c: 'c-defect-trojan-rename' },
    strata: { size: -1, strategy: 'six' },
    compareWith: 'none',
  };
  const session = await opened('checksum.c', { settings });
  session.server.configure({ ...settings, triggers: { names: ['spare'] } });
  expect(await selected(session)).toBe('c-defect-trojan-rename');
  expect(session.server.messages).toEqual([
    expect.stringMatching(/^The setting misnomer.compareWith must be an object/),
    expect.stringMatching(/^The setting misnomer.strata.strategy must be one of "5-same", .*, and is "six"/),
    'The setting misnomer.strata.size must be a whole number, 0 or more, and is -1. Misnomer uses the default.',
  ]);
});
