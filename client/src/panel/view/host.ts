import type { PanelMessage } from '../../../../server/src/protocol';

declare function acquireVsCodeApi(): { postMessage(message: PanelMessage): void };

const host = acquireVsCodeApi();

export function send(message: PanelMessage): void {
  host.postMessage(message);
}
