import { type ChildProcess, fork } from 'node:child_process';
import { type Remote, wrap } from 'comlink';
import { ModelError } from '../engine/errors';
import { packageFile } from '../host/package';
import { endpointOf } from './endpoint';
import type { Tasks } from './tasks';

interface Child {
  process: ChildProcess;
  tasks: Remote<Tasks>;
  /** Comlink never settles a call whose other side died, so we do. */
  waiting: Set<(error: Error) => void>;
}

/** A child process that runs models. It starts on the first call, and again on the first call after it dies. */
export class InferenceProcess implements Disposable {
  private child: Child | undefined;

  call<T>(request: (tasks: Remote<Tasks>) => Promise<T>): Promise<T> {
    const { tasks, waiting } = (this.child ??= this.start());
    return new Promise<T>((resolve, reject) => {
      waiting.add(reject);
      request(tasks)
        .then(resolve, reject)
        .finally(() => waiting.delete(reject));
    });
  }

  /** A signal is the one safe way to stop ONNX Runtime in mid-run: exiting from inside aborts. */
  [Symbol.dispose](): void {
    this.child?.process.kill('SIGKILL');
    this.child = undefined;
  }

  private start(): Child {
    const process = fork(packageFile('dist', 'inference.js'), {
      env: { ...globalThis.process.env, ORT_DISABLE_TELEMETRY: '1' },
      execArgv: [],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    const child: Child = { process, tasks: wrap<Tasks>(endpointOf(process)), waiting: new Set() };
    const fail = (cause: string): void => {
      if (this.child === child) this.child = undefined;
      for (const reject of child.waiting) reject(new ModelCrash(cause));
    };
    process.on('error', (error) => fail(error.message));
    process.on('exit', (status, signal) => fail(signal ?? `exit status ${status}`));
    return child;
  }
}

export class ModelCrash extends ModelError {
  constructor(cause: string) {
    super(`the process that runs it stopped (${cause}).`);
  }
}
