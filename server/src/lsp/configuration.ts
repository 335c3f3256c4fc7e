import { setTimeout } from 'node:timers/promises';
import { DidChangeConfigurationNotification } from 'vscode-languageserver';
import type { Lifecycle } from './lifecycle';
import type { Session } from './session';

/** How long requests wait for the client's settings, so that they are not answered by the wrong model. */
const PATIENCE_MS = 2000;

/** Asks for the settings where the client can be asked, and takes what it sends otherwise. */
export function registerConfiguration(session: Session, lifecycle: Lifecycle): void {
  const { connection, capabilities } = session;

  const update = (sent?: unknown): void => {
    if (!capabilities.workspace?.configuration) return session.configure(sent);
    const asked = connection.workspace.getConfiguration('misnomer').catch(() => undefined);
    const taken = asked.then((section: unknown) => session.configure(section ?? sent));
    lifecycle.hold(Promise.race([taken, setTimeout(PATIENCE_MS, undefined, { ref: false })]));
  };

  connection.onInitialized(() => {
    if (capabilities.workspace?.didChangeConfiguration?.dynamicRegistration) {
      // A client that declines sends its changes unasked, or not at all.
      connection.client.register(DidChangeConfigurationNotification.type).catch(() => undefined);
    }
    session.tellSettingProblems();
    update();
  });
  connection.onDidChangeConfiguration(({ settings }: { settings?: { misnomer?: unknown } | null }) =>
    update(settings?.misnomer),
  );
}
