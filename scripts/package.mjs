// Writes the VSIX for this platform, or for those named, each with its own ONNX Runtime only.
//
//     node scripts/package.mjs [--out FOLDER] [all | linux-x64 darwin-arm64 …]
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { createVSIX } from '@vscode/vsce';
import { forExtensionPage } from './extension-page.mjs';
import { allTargets, copyRuntime, HOST } from './runtime.mjs';

const root = path.join(import.meta.dirname, '..');
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { out: { type: 'string', default: root } },
});
const targets = positionals[0] === 'all' ? allTargets() : positionals.length > 0 ? positionals : [HOST];
const unknown = targets.find((target) => !allTargets().includes(target));
if (unknown) {
  console.error(`ONNX Runtime has no binary for ${unknown}. It has: ${allTargets().join(', ')}.`);
  process.exit(2);
}

const manifest = JSON.parse(readFileSync(path.join(root, 'package.json'), 'utf8'));
const stage = mkdtempSync(path.join(tmpdir(), 'misnomer-package-'));
process.on('exit', () => rmSync(stage, { recursive: true }));
const dist = path.join(stage, 'dist');
execFileSync(process.execPath, [path.join(root, 'scripts', 'build.mjs'), '--minify', '--out', dist], {
  stdio: 'inherit',
});
for (const name of ['.vscodeignore', 'ARCHITECTURE.md', 'LICENSE', 'docs', 'media', 'models']) {
  cpSync(path.join(root, name), path.join(stage, name), { recursive: true });
}
// With a repository to point at, vsce turns links and images into web addresses, which work anywhere.
const hasRepository = Boolean(manifest.repository);
for (const name of ['README.md', 'CHANGELOG.md']) {
  const markdown = readFileSync(path.join(root, name), 'utf8');
  writeFileSync(path.join(stage, name), hasRepository ? markdown : forExtensionPage(markdown));
}
// `files` is npm's list, and vsce refuses to choose between it and .vscodeignore.
writeFileSync(path.join(stage, 'package.json'), JSON.stringify({ ...manifest, files: undefined }));

for (const target of targets) {
  rmSync(path.join(dist, 'node_modules'), { recursive: true, force: true });
  copyRuntime(dist, [target]);
  const packagePath = path.resolve(values.out, `${manifest.name}-${target}-${manifest.version}.vsix`);
  // vsce lists every file as it goes.
  const { log } = console;
  console.log = () => {};
  const links = { allowMissingRepository: true, rewriteRelativeLinks: hasRepository };
  await createVSIX({ cwd: stage, packagePath, target, dependencies: false, ...links });
  console.log = log;
  console.log(`${packagePath}: ${(statSync(packagePath).size / 1e6).toFixed(1)} MB`);
}
