import { execFileSync, fork } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from 'vscode-languageserver-protocol/node';
import { CLI, folderWith, outputOf } from '../support/cli';
import { example, read, readJson, ROOT } from '../support/data';

const NODE = process.env.MISNOMER_NODE!;

test("these tests run on the Node.js of the oldest VS Code that we claim, under Electron's mark", () => {
  const versions = JSON.parse(execFileSync(NODE, ['-p', 'JSON.stringify(process.versions)'], { encoding: 'utf8' }));
  expect(readJson(ROOT, 'package.json').engines.vscode).toBe('^1.91.0');
  expect(versions).toMatchObject({ node: '20.9.0', electron: '29.4.0' });
});

test('the server answers and exits when it is forked as vscode-languageclient forks it', async () => {
  const server = fork(CLI, ['lsp', '--stdio', `--clientProcessId=${process.pid}`], {
    cwd: folderWith(),
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1', ELECTRON_NO_ASAR: '1' },
    execPath: NODE,
    execArgv: [],
    silent: true,
  });
  onTestFinished(() => void server.kill());
  const exited = once(server, 'exit');
  const connection = createMessageConnection(
    new StreamMessageReader(server.stdout!),
    new StreamMessageWriter(server.stdin!),
  );
  connection.listen();

  const initialized = connection.sendRequest('initialize', { processId: process.pid, rootUri: null, capabilities: {} });
  expect(await Promise.race([initialized, exited])).toMatchObject({ serverInfo: { name: 'misnomer' } });
  await connection.sendRequest('shutdown');
  await connection.sendNotification('exit');
  expect(await exited).toEqual([0, null]);
});

test.each(['strata', 'search'])('the command line attacks a folder with %s', (method) => {
  const source = read(example('Statistics.java'));
  const cwd = folderWith({ 'src/a/Statistics.java': source, 'src/b/Statistics.java': source });
  outputOf(['attack', '--method', method, '--out', 'out', '--progress', 'json', '--', 'src'], {
    cwd,
    env: { XDG_CACHE_HOME: path.join(cwd, 'cache') },
  });
  const { attempted, succeeded } = readJson(cwd, 'out', 'summary.json');
  expect(attempted).toBe(8);
  expect(succeeded).toBeGreaterThan(0);
  expect(read(cwd, 'out', 'report.html')).toContain('readLines');
});
