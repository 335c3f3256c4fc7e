import type { CancellationToken, Connection, WorkDoneProgressServerReporter } from 'vscode-languageserver';

/** Work that ends sooner shows no progress, which would only flicker. */
const QUIET_MS = 250;

export interface Job {
  /** Aborted by the request's token, the progress indicator's button, or the cancel command. */
  signal: AbortSignal;
  report(percentage: number, message: string): void;
}

/** Long work, with progress and cancellation. */
export class Work {
  private readonly running = new Set<AbortController>();

  constructor(private readonly connection: Connection) {}

  async run<T>(title: string, token: CancellationToken, work: (job: Job) => Promise<T>): Promise<T> {
    const controller = new AbortController();
    const listener = token.onCancellationRequested(() => controller.abort());
    if (token.isCancellationRequested) controller.abort();
    this.running.add(controller);

    let progress: WorkDoneProgressServerReporter | undefined;
    const show = (reporter: WorkDoneProgressServerReporter): void => {
      progress = reporter;
      reporter.token.onCancellationRequested(() => controller.abort());
      reporter.begin(title, undefined, undefined, true);
      if (!this.running.has(controller)) reporter.done();
    };
    const timer = setTimeout(() => {
      // A client may decline to show progress. The work goes on.
      this.connection.window.createWorkDoneProgress().then(show, () => undefined);
    }, QUIET_MS);
    try {
      return await work({ signal: controller.signal, report: (share, message) => progress?.report(share, message) });
    } finally {
      clearTimeout(timer);
      listener.dispose();
      this.running.delete(controller);
      progress?.done();
    }
  }

  cancelAll(): void {
    for (const controller of this.running) controller.abort();
  }
}
