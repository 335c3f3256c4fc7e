import type { Serializable } from 'node:child_process';
import type { Endpoint } from 'comlink';

interface Channel {
  send(message: Serializable, done: (error: Error | null) => void): unknown;
  on(event: 'message', listener: (data: unknown) => void): unknown;
  off(event: 'message', listener: (data: unknown) => void): unknown;
}

/** Lets comlink talk over a child process's IPC channel. That carries data only: no ports, so no callbacks. */
export function endpointOf(channel: Channel): Endpoint {
  const listeners = new WeakMap<object, (data: unknown) => void>();
  return {
    // A send fails only when the other side is gone, which its exit reports.
    postMessage: (message) => void channel.send(message as Serializable, () => undefined),
    addEventListener(_type, listener) {
      const deliver = (data: unknown): void => (listener as EventListener)({ data } as MessageEvent);
      listeners.set(listener, deliver);
      channel.on('message', deliver);
    },
    removeEventListener(_type, listener) {
      const deliver = listeners.get(listener);
      if (deliver) channel.off('message', deliver);
    },
  };
}
