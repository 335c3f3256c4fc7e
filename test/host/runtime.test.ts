import path from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { packageFile } from '../../server/src/host/package';
import { loadRuntime } from '../../server/src/inference/runtime';
import { folderWith } from '../support/cli';

vi.mock('../../server/src/host/package');
afterEach(() => void vi.restoreAllMocks());

test.each([
  ['linux', 'glibc 2.28'],
  ['darwin', 'macOS 14'],
  ['win32', 'the latest Microsoft Visual C++'],
] as const)("where ONNX Runtime can't be loaded on %s, the message asks for %s", (platform, need) => {
  const installed = folderWith({
    'dist/node_modules/onnxruntime-node/index.js': "throw new Error('A library is missing.\\r\\nat length');",
    [`dist/node_modules/onnxruntime-node/bin/napi-v6/${platform}/${process.arch}/binding.node`]: '',
  });
  vi.mocked(packageFile).mockImplementation((...parts) => path.join(installed, ...parts));
  vi.spyOn(process, 'platform', 'get').mockReturnValue(platform);
  expect(loadRuntime).toThrow(`can't be loaded (A library is missing.). It needs ${need}`);
});
