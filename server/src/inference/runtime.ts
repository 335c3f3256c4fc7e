import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { InputError, messageOf } from '../engine/errors';
import { packageFile } from '../host/package';

export type Runtime = typeof import('onnxruntime-node');

/** What the binaries link against, as their headers state it. */
const NEEDS: Partial<Record<NodeJS.Platform, string>> = {
  linux: 'glibc 2.28 or later, so not Alpine Linux',
  darwin: 'macOS 14 or later',
  win32: 'the latest Microsoft Visual C++ Redistributable',
};

/** Loads ONNX Runtime. Call it on first use, so that commands without a model work wherever Node does. */
export function loadRuntime(): Runtime {
  const { platform, arch } = process;
  if (!existsSync(packageFile('dist', 'node_modules', 'onnxruntime-node', 'bin', 'napi-v6', platform, arch))) {
    throw new InputError(
      `This copy of Misnomer has no ONNX Runtime for ${platform}-${arch}. There are packages for Linux and Windows ` +
        'on x64 and arm64, and for macOS on Apple silicon.',
    );
  }
  process.env.ORT_DISABLE_TELEMETRY = '1';
  // ONNX Runtime hands float16 data to Node.js as a Float16Array if there is one. Electron has the class from a newer
  // V8 than its Node.js was written for, and that Node.js can't pass it on to native code.
  Reflect.deleteProperty(globalThis, 'Float16Array');
  try {
    return createRequire(packageFile('dist', 'inference.js'))('onnxruntime-node') as Runtime;
  } catch (error) {
    const cause = messageOf(error).split(/\r?\n/)[0];
    throw new InputError(`ONNX Runtime can't be loaded (${cause}). It needs ${NEEDS[platform]}.`);
  }
}
