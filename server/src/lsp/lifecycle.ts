import { type Connection, ErrorCodes, Message, type MessageStrategy, ResponseError } from 'vscode-languageserver';

/** A request that comes at the wrong time is passed on under this name, whose handler answers with the error. */
const REFUSED = 'misnomer/refused';

/** Decides what becomes of each message, by the point that the conversation has reached. */
export class Lifecycle implements MessageStrategy {
  private stage: 'new' | 'running' | 'shut down' = 'new';
  private held: Promise<void> | undefined;

  serve(connection: Connection): void {
    connection.onRequest(REFUSED, ({ code, message }: ResponseError) => new ResponseError(code, message));
  }

  /** Keeps the client's messages waiting, in order, until some work that they depend on has ended. */
  hold(work: Promise<unknown>): void {
    const release = (): void => {
      if (this.held === held) this.held = undefined;
    };
    const held = Promise.allSettled([this.held, work]).then(release);
    this.held = held;
  }

  handleMessage(message: Message, next: (message: Message) => void | Promise<void>): void | Promise<void> {
    if (!Message.isRequest(message) && !Message.isNotification(message)) return next(message);
    if (this.held) return this.held.then(() => this.handleMessage(message, next));
    const error = message.method === 'exit' ? undefined : this.refusalOf(message.method);
    if (error)
      return Message.isRequest(message) ? next({ ...message, method: REFUSED, params: error } as Message) : undefined;
    if (message.method === 'initialize') this.stage = 'running';
    if (message.method === 'shutdown') this.stage = 'shut down';
    return next(message);
  }

  private refusalOf(method: string): { code: number; message: string } | undefined {
    if (this.stage === 'shut down')
      return { code: ErrorCodes.InvalidRequest, message: 'The server has been shut down.' };
    if (method === 'initialize') {
      return this.stage === 'new'
        ? undefined
        : { code: ErrorCodes.InvalidRequest, message: 'The server is initialized already.' };
    }
    return this.stage === 'new'
      ? { code: ErrorCodes.ServerNotInitialized, message: 'Send initialize first.' }
      : undefined;
  }
}
