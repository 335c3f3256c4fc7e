import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { MessageType } from 'vscode-languageserver';
import { packageFile } from '../host/package';
import { AttackFolderRequest, type FolderRun } from '../protocol';
import { readRun } from './folder-results';
import type { Session } from './session';
import type { Job } from './work';

/** Runs `misnomer attack` on a folder. It has its own processes, so hints and hovers don't queue behind it. */
export function registerFolderAttack(session: Session): void {
  session.connection.onRequest(AttackFolderRequest, ({ folder, out, language }, token) => {
    const name = path.basename(folder);
    const fail = (reason: string | undefined): null => {
      session.tell(`Misnomer can't attack ${name}. ${reason}`, MessageType.Error);
      return null;
    };
    const model = session.models.selected(language);
    if (!model) return fail(session.models.problemOf(language));
    const { vocabulary, strategy, size } = session.settings.strata;
    const options = { out, model: model.path, vocabulary, strategy, progress: 'json', ...(size > 0 && { top: size }) };
    const flags = Object.entries(options).map(([name, value]) => `--${name}=${value}`);

    return session.work.run(`Attacking ${name}`, token, async (job): Promise<FolderRun | null> => {
      const failure = await runCommand(['attack', ...flags, '--restart-if-changed', '--', folder], job);
      if (failure === undefined) return readRun(out);
      if (!job.signal.aborted) return fail(failure);
      session.tell(`The attack on ${name} is stopped. Attack it again to go on from there.`);
      return null;
    });
  });
}

/** Gives the command's last message if it fails. */
async function runCommand(args: string[], job: Job): Promise<string | undefined> {
  const child = spawn(process.execPath, [packageFile('dist', 'cli.js'), ...args], {
    // In desktop VS Code the program is Electron, which would otherwise open a window.
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
    stdio: ['ignore', 'ignore', 'pipe'],
    windowsHide: true,
  });
  if (job.signal.aborted) child.kill();
  job.signal.addEventListener('abort', () => child.kill());
  let message = 'It stopped without a message.';
  createInterface({ input: child.stderr }).on('line', (line) => {
    if (!line.startsWith('{"fraction":')) return void (message = line);
    const { fraction, done } = JSON.parse(line) as { fraction: number; done: number };
    job.report(100 * fraction, `${Math.floor(100 * fraction)}%, ${done.toLocaleString('en-US')} functions`);
  });
  const [status] = (await once(child, 'close')) as [number | null];
  return status === 0 ? undefined : message;
}
