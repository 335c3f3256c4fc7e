// Bundles the extension, the server and the command line into dist/, with the grammars and this platform's ONNX Runtime.
import { build } from 'esbuild';
import { cpSync, existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';

const require = createRequire(import.meta.url);
const root = path.join(import.meta.dirname, '..');
const dist = path.join(root, 'dist');

// Only a package is minified: a checkout's stack traces should be readable.
const minify = process.argv.includes('--minify');
const common = { absWorkingDir: root, outdir: dist, bundle: true, write: false, minify, logLevel: 'warning' };
const bundles = await Promise.all([
  build({
    ...common,
    entryPoints: {
      extension: 'client/src/extension.ts',
      cli: 'server/src/cli/main.ts',
      inference: 'server/src/inference/child.ts',
    },
    platform: 'node',
    target: 'node20',
    external: ['vscode', 'onnxruntime-node'],
    // The ES module build of web-tree-sitter needs import.meta.url, which a CommonJS bundle lacks.
    alias: { 'web-tree-sitter': require.resolve('web-tree-sitter') },
  }),
  build({ ...common, entryPoints: { panel: 'client/src/panel/view/main.tsx' }, target: 'chrome122' }),
]);

/** Replaces a file in one step, so that a running server never reads half of it. */
function publish(file, contents) {
  if (existsSync(file) && readFileSync(file).equals(contents)) return;
  const partial = `${file}.${process.pid}`;
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(partial, contents, { mode: 0o755 });
  renameSync(partial, file);
}

for (const file of bundles.flatMap((bundle) => bundle.outputFiles)) publish(file.path, file.contents);
for (const name of ['web-tree-sitter', 'tree-sitter-java', 'tree-sitter-c', 'tree-sitter-python']) {
  publish(path.join(dist, `${name}.wasm`), readFileSync(path.join(root, 'node_modules', name, `${name}.wasm`)));
}

// ONNX Runtime is copied rather than depended on: its install step downloads CUDA files, and fails offline.
const runtime = {
  'onnxruntime-node': ['dist', `bin/napi-v6/${process.platform}/${process.arch}`, 'package.json'],
  'onnxruntime-common': ['dist/cjs', 'package.json'],
};
for (const [name, parts] of Object.entries(runtime)) {
  const [from, to] = [root, dist].map((base) => path.join(base, 'node_modules', name));
  const version = (base) => JSON.parse(readFileSync(path.join(base, 'package.json'), 'utf8')).version;
  if (existsSync(path.join(to, 'package.json')) && version(to) === version(from)) continue;
  for (const part of parts.filter((part) => existsSync(path.join(from, part)))) {
    cpSync(path.join(from, part), path.join(to, part), { recursive: true });
  }
}
