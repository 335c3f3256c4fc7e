import {
  type Connection,
  type InitializeResult,
  type ServerCapabilities,
  TextDocumentSyncKind,
} from 'vscode-languageserver';
import { version } from '../../../package.json';
import { ACTION_KIND, ServerCommand } from '../protocol';
import { registerAudit } from './audit';
import { registerCodeActions } from './code-actions';
import { registerCommands } from './commands';
import { registerFolderAttack } from './folder-attack';
import { registerGeneration } from './generation';
import { registerHighlights } from './highlights';
import { registerHover } from './hover';
import { registerInlayHints } from './inlay-hints';
import { registerReports } from './reports';
import { Session } from './session';
import { registerSuggestions } from './suggestions';
import { registerSync } from './sync';

/** No renames, diagnostics, semantic tokens or formatting: those belong to the language's own extension. */
const CAPABILITIES: ServerCapabilities = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental },
  hoverProvider: true,
  documentHighlightProvider: true,
  inlayHintProvider: true,
  codeActionProvider: { codeActionKinds: [ACTION_KIND], resolveProvider: true },
  executeCommandProvider: { commands: Object.values(ServerCommand) },
};

export function serve(connection: Connection): void {
  connection.onInitialize(async (params): Promise<InitializeResult> => {
    const session = new Session(connection, params);
    process.on('exit', () => session[Symbol.dispose]());
    connection.onShutdown(() => session[Symbol.dispose]());
    connection.onDidChangeConfiguration(({ settings }: { settings?: { misnomer?: unknown } | null }) =>
      session.configure(settings?.misnomer),
    );
    registerHighlights(session);
    registerHover(session);
    registerInlayHints(session);
    registerCodeActions(session);
    registerCommands(session);
    registerReports(session);
    registerSuggestions(session);
    registerGeneration(session);
    registerAudit(session);
    registerFolderAttack(session);
    await registerSync(session);
    return { capabilities: CAPABILITIES, serverInfo: { name: 'misnomer', version } };
  });
  connection.listen();
}
