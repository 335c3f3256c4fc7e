// ONNX Runtime is copied rather than depended on: its install step downloads CUDA files, and fails offline.
import { cpSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';

const modules = path.join(import.meta.dirname, '..', 'node_modules');
const BINARIES = 'bin/napi-v6';
// The macOS library ships twice, and the binding loads it by its shorter name.
const DUPLICATE = /libonnxruntime\.\d+\.\d+\.\d+\.dylib$/;
// On Windows these load only when a GPU is asked for, and Misnomer runs on the CPU. They would add 17 MB to a VSIX.
const GPU_LIBRARY = /(DirectML|dxcompiler)\.dll$/;
const isNeeded = (file) => !DUPLICATE.test(file) && !GPU_LIBRARY.test(file);

export const HOST = `${process.platform}-${process.arch}`;

/** Every platform that ONNX Runtime has a binary for, such as `linux-x64`. */
export function allTargets() {
  const base = path.join(modules, 'onnxruntime-node', BINARIES);
  return readdirSync(base).flatMap((system) => readdirSync(path.join(base, system)).map((arch) => `${system}-${arch}`));
}

export function copyRuntime(dist, targets) {
  const binaries = targets
    .filter((target) => allTargets().includes(target))
    .map((it) => `${BINARIES}/${it.replace('-', '/')}`);
  const parts = { 'onnxruntime-node': ['dist', ...binaries], 'onnxruntime-common': ['dist/cjs'] };
  for (const [name, folders] of Object.entries(parts)) {
    const [from, to] = [path.join(modules, name), path.join(dist, 'node_modules', name)];
    const version = (base) =>
      existsSync(path.join(base, 'package.json')) && readFileSync(path.join(base, 'package.json'), 'utf8');
    if (version(to) !== version(from)) rmSync(to, { recursive: true, force: true });
    for (const part of [...folders, 'package.json'].filter((it) => !existsSync(path.join(to, it)))) {
      cpSync(path.join(from, part), path.join(to, part), { recursive: true, filter: isNeeded });
    }
  }
}
