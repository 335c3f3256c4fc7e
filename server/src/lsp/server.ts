import { type InitializeResult, type ServerCapabilities, TextDocumentSyncKind } from 'vscode-languageserver';
import { createConnection } from 'vscode-languageserver/node';
import { version } from '../../../package.json';
import { ACTION_KIND, ServerCommand } from '../protocol';
import { registerAudit } from './audit';
import { registerCodeActions } from './code-actions';
import { registerCommands } from './commands';
import { registerConfiguration } from './configuration';
import { registerFolderAttack } from './folder-attack';
import { registerFolderResults } from './folder-results';
import { registerGeneration } from './generation';
import { registerHighlights } from './highlights';
import { registerHover } from './hover';
import { registerInlayHints } from './inlay-hints';
import { Lifecycle } from './lifecycle';
import { registerModelRequests } from './model-requests';
import { registerObstacle } from './obstacle';
import { registerReports } from './reports';
import { Session } from './session';
import { registerSuggestions } from './suggestions';
import { registerSync } from './sync';

/** No renames, diagnostics, semantic tokens or formatting: those belong to the language's own extension. */
const CAPABILITIES: ServerCapabilities = {
  textDocumentSync: { openClose: true, save: true, change: TextDocumentSyncKind.Incremental },
  hoverProvider: true,
  documentHighlightProvider: true,
  inlayHintProvider: true,
  codeActionProvider: { codeActionKinds: [ACTION_KIND], resolveProvider: true },
  executeCommandProvider: { commands: Object.values(ServerCommand) },
};

export function serve(input: NodeJS.ReadableStream, output: NodeJS.WritableStream): void {
  const lifecycle = new Lifecycle();
  const connection = createConnection(input, output, { messageStrategy: lifecycle });
  lifecycle.serve(connection);
  connection.onInitialize(async (params): Promise<InitializeResult> => {
    const session = new Session(connection, params);
    process.on('exit', () => session[Symbol.dispose]());
    connection.onShutdown(() => session[Symbol.dispose]());
    registerConfiguration(session, lifecycle);
    registerHighlights(session);
    registerHover(session);
    registerInlayHints(session);
    registerCodeActions(session);
    registerCommands(session);
    registerObstacle(session);
    registerModelRequests(session);
    registerReports(session);
    registerSuggestions(session);
    registerGeneration(session);
    registerAudit(session);
    registerFolderAttack(session);
    registerFolderResults(session);
    const loading = registerSync(session);
    lifecycle.hold(loading);
    await loading;
    // The protocol allows code actions' options only for a client that takes their literals.
    const takesOptions = session.capabilities.textDocument?.codeAction?.codeActionLiteralSupport;
    const capabilities = takesOptions ? CAPABILITIES : { ...CAPABILITIES, codeActionProvider: true };
    return { capabilities, serverInfo: { name: 'misnomer', version } };
  });
  connection.listen();
}
