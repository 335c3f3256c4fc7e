// Bundles the extension, the server and the command line into dist/, with the grammars and this platform's ONNX Runtime.
import { build } from 'esbuild';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { noticesFor } from './notices.mjs';
import { allTargets, copyRuntime, HOST } from './runtime.mjs';

const require = createRequire(import.meta.url);
const root = path.join(import.meta.dirname, '..');
const options = { minify: { type: 'boolean' }, 'all-platforms': { type: 'boolean' }, out: { type: 'string' } };
const {
  minify = false,
  'all-platforms': everywhere,
  out: dist = path.join(root, 'dist'),
} = parseArgs({ options }).values;

const common = {
  absWorkingDir: root,
  outdir: dist,
  bundle: true,
  write: false,
  metafile: true,
  minify,
  logLevel: 'warning',
};
const bundles = await Promise.all([
  build({
    ...common,
    entryPoints: {
      extension: 'client/src/extension.ts',
      cli: 'server/src/cli/main.ts',
      inference: 'server/src/inference/child.ts',
      csv: 'server/src/datasets/formats/csv.ts',
      parquet: 'server/src/datasets/formats/parquet.ts',
    },
    platform: 'node',
    // The Node.js inside VS Code 1.91.
    target: 'node20.9',
    // Inside the others, the libraries of these two formats would be parsed at every start.
    external: ['vscode', './csv.js', './parquet.js'],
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
const GRAMMARS = ['web-tree-sitter', 'tree-sitter-java', 'tree-sitter-c', 'tree-sitter-python'];
for (const name of GRAMMARS) {
  publish(path.join(dist, `${name}.wasm`), readFileSync(path.join(root, 'node_modules', name, `${name}.wasm`)));
}

const inputs = bundles.flatMap(({ metafile }) => Object.keys(metafile.inputs));
const notices = noticesFor(inputs, [...GRAMMARS, 'onnxruntime-node', 'onnxruntime-common']);
publish(path.join(dist, 'THIRD-PARTY-NOTICES.txt'), Buffer.from(notices));
copyRuntime(dist, everywhere ? allTargets() : [HOST]);
