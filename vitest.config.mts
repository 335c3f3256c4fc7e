import path from 'node:path';
import { defineConfig } from 'vitest/config';

/** As near to the oldest desktop VS Code as plain Node.js gets. It applies to the processes that tests start. */
const DESKTOP = {
  MISNOMER_NODE: path.join(import.meta.dirname, '.tools', 'node', 'bin', 'node'),
  NODE_OPTIONS: `--require ${JSON.stringify(path.join(import.meta.dirname, 'test', 'support', 'electron.cjs'))}`,
};

export default defineConfig({
  test: {
    env: { ORT_DISABLE_TELEMETRY: '1', XDG_CACHE_HOME: path.join(import.meta.dirname, 'node_modules', '.cache') },
    maxConcurrency: 2,
    maxWorkers: 2,
    globalSetup: 'test/support/build.ts',
    testTimeout: 120_000,
    hookTimeout: 180_000,
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          include: ['test/**/*.test.ts'],
          exclude: ['test/{desktop,editor,oracle,pretrained,packaging}/**'],
        },
      },
      ...['oracle', 'pretrained', 'packaging'].map((name) => ({
        extends: true as const,
        test: { name, include: [`test/${name}/**/*.test.ts`] },
      })),
      { extends: true, test: { name: 'desktop', include: ['test/{desktop,lsp}/**/*.test.ts'], env: DESKTOP } },
      {
        extends: true,
        test: {
          name: 'editor',
          include: ['test/editor/**/*.test.ts'],
          globalSetup: 'test/editor/package.ts',
          fileParallelism: false,
        },
      },
    ],
  },
});
