import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { MessageType } from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import { readResults, type Said } from '../datasets/attack-results';
import { packageFile } from '../host/package';
import { AttackFolderRequest, type FolderResult, type FolderRun, type Score } from '../protocol';
import type { Session } from './session';
import type { Job } from './work';

/** A list longer than this is no use in an editor. The counts and results.jsonl cover the rest. */
const MOST_LISTED = 5000;

/** Runs `misnomer attack` on a folder. It has its own processes, so hints and hovers don't queue behind it. */
export function registerFolderAttack(session: Session): void {
  session.connection.onRequest(AttackFolderRequest, ({ folder, out, language }, token) => {
    const model = session.models.selected(language);
    if (!model) return null;
    const { vocabulary, strategy, size } = session.settings.strata;
    const options = { out, model: model.path, vocabulary, strategy, progress: 'json', ...(size > 0 && { top: size }) };
    const flags = Object.entries(options).map(([name, value]) => `--${name}=${value}`);

    return session.work.run(`Attacking ${path.basename(folder)}`, token, async (job): Promise<FolderRun | null> => {
      const failure = await runCommand(['attack', ...flags, '--restart', '--', folder], job);
      if (job.signal.aborted) return null;
      if (failure === undefined) return { model: model.manifest.name, ...(await readRun(out)) };
      session.tell(`Misnomer could not attack ${folder}. ${failure}`, MessageType.Error);
      return null;
    });
  });
}

/** Gives the command's last message if it fails. */
async function runCommand(args: string[], job: Job): Promise<string | undefined> {
  const child = spawn(process.execPath, [packageFile('dist', 'cli.js'), ...args], {
    stdio: ['ignore', 'ignore', 'pipe'],
  });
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

async function readRun(out: string): Promise<Omit<FolderRun, 'model'>> {
  const counts = { attempted: 0, succeeded: 0, controlSucceeded: 0, skipped: 0 };
  const results: FolderResult[] = [];
  const scoreOf = ({ label, score }: Said): Score => ({ label, probability: score });
  for await (const result of readResults(path.join(out, 'results.jsonl'))) {
    const { status, file, line, name = '', description = '', original, adversarial, control } = result;
    counts[status === 'skipped' ? 'skipped' : 'attempted']++;
    if (status === 'succeeded') counts.succeeded++;
    if (control?.status === 'succeeded') counts.controlSucceeded++;
    if (status === 'skipped' || results.length === MOST_LISTED) continue;
    const [uri, before, after] = [URI.file(file).toString(), scoreOf(result.before), scoreOf(result.after)];
    results.push({ uri, line, name, status, description, before, after, original, adversarial });
  }
  return { ...counts, results, report: path.join(out, 'report.html') };
}
