import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { CLI, folderWith } from '../support/cli';
import { example, read, readJson, ROOT } from '../support/data';
import { startServer } from '../support/lsp';

const run = (cwd: string, program: string, ...args: string[]) =>
  execFileSync(program, args, { cwd, encoding: 'utf8', stdio: 'pipe' });

/** The files of the checkout that git would keep, and nothing that was built or installed. */
function cleanCopy() {
  const folder = folderWith();
  for (const file of run(ROOT, 'git', 'ls-files', '-co', '--exclude-standard').trim().split('\n')) {
    cpSync(path.join(ROOT, file), path.join(folder, file));
  }
  return folder;
}

function attacksOnceInstalledFrom(source: string) {
  const project = folderWith({ 'package.json': '{}' });
  run(project, 'npm', 'install', source);
  run(
    project,
    path.join(project, 'node_modules', '.bin', 'misnomer'),
    'attack',
    example('Statistics.java'),
    '--method',
    'search',
    '--out',
    'out',
  );
  expect(readJson(project, 'out', 'summary.json').succeeded).toBe(4);
  return project;
}

test('the command line installs from a tarball, and says so where it has no runtime', { timeout: 300_000 }, () => {
  const folder = folderWith();
  run(ROOT, 'npm', 'pack', '--pack-destination', folder);
  const project = attacksOnceInstalledFrom(path.join(folder, `misnomer-${readJson(ROOT, 'package.json').version}.tgz`));
  const installed = path.join(project, 'node_modules', 'misnomer');
  expect(read(installed, 'dist', 'THIRD-PARTY-NOTICES.txt')).toMatch(/^web-tree-sitter \S+ \(MIT\)/m);
  expect(read(installed, 'training', 'pretrained', 'convert.py')).toContain('misnomer import');

  rmSync(path.join(installed, 'dist', 'node_modules', 'onnxruntime-node', 'bin'), { recursive: true });
  const { status, stderr } = spawnSync(
    process.execPath,
    [path.join(installed, 'dist', 'cli.js'), 'predict', example('checksum.c')],
    { encoding: 'utf8' },
  );
  expect([status, stderr]).toEqual([
    2,
    expect.stringContaining(`no ONNX Runtime for ${process.platform}-${process.arch}`),
  ]);
});

test('the command line installs from a git URL', { timeout: 300_000 }, () => {
  const repository = cleanCopy();
  run(repository, 'git', 'init');
  run(repository, 'git', 'add', '.');
  run(repository, 'git', '-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '-m', 'All');
  attacksOnceInstalledFrom(`git+${pathToFileURL(repository)}`);
});

test('without VS Code or Python, npm start prints an attack and writes a package with one runtime', () => {
  const [clone, programs] = [cleanCopy(), folderWith()];
  symlinkSync(path.join(ROOT, 'node_modules'), path.join(clone, 'node_modules'));
  const printed = execFileSync(process.execPath, ['scripts/start.mjs'], {
    cwd: clone,
    encoding: 'utf8',
    env: { PATH: programs },
  });
  expect(printed).toMatch(/sum: Rename .*\n +sum 0\.\d\d → /);
  const listing = run(clone, 'unzip', '-Z1', /^.*\.vsix/m.exec(printed)![0]);
  expect(new Set(listing.match(/napi-v6\/\w+\/\w+/g))).toEqual(
    new Set([`napi-v6/${process.platform}/${process.arch}`]),
  );
});

test('neither the server nor the command line opens a connection', async () => {
  const cwd = folderWith();
  const traced = (name: string) => [
    'strace',
    '-f',
    '-qq',
    '-s',
    '999',
    '-e',
    'trace=socket,connect,execve',
    '-o',
    path.join(cwd, name),
  ];
  const [strace, ...flags] = traced('cli');
  const env = { ...process.env, ORT_DISABLE_TELEMETRY: undefined };
  execFileSync(
    strace,
    [...flags, process.execPath, CLI, 'attack', example('checksum.c'), '--method', 'search', '--out', 'out'],
    { cwd, env },
  );
  const server = await startServer({}, { wrapper: traced('lsp') });
  expect(await server.open('untitled:a', 'java', read(example('Statistics.java'))).actions('sum = 0')).not.toEqual([]);
  await server.stop();
  for (const name of ['cli', 'lsp']) {
    expect(read(cwd, name)).toMatch(/execve.*inference/);
    expect(read(cwd, name)).not.toMatch(/connect\(|AF_INET/);
  }
});
