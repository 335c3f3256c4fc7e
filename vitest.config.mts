import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    env: { ORT_DISABLE_TELEMETRY: '1' },
    globalSetup: 'test/support/build.ts',
    testTimeout: 120_000,
    hookTimeout: 180_000,
    projects: [
      { extends: true, test: { name: 'unit', include: ['test/**/*.test.ts'], exclude: ['test/{editor,oracle}/**'] } },
      { extends: true, test: { name: 'oracle', include: ['test/oracle/**/*.test.ts'] } },
      { extends: true, test: { name: 'editor', include: ['test/editor/**/*.test.ts'], fileParallelism: false } },
    ],
  },
});
