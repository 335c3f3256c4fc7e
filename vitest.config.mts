import path from 'node:path';
import { defineConfig } from 'vitest/config';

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
          exclude: ['test/{editor,oracle,pretrained,packaging}/**'],
        },
      },
      ...['oracle', 'pretrained', 'packaging'].map((name) => ({
        extends: true as const,
        test: { name, include: [`test/${name}/**/*.test.ts`] },
      })),
      { extends: true, test: { name: 'editor', include: ['test/editor/**/*.test.ts'], fileParallelism: false } },
    ],
  },
});
