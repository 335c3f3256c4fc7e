import { ESLint } from 'eslint';
import { expect, test } from 'vitest';
import { ROOT } from '../support/data';

test('the linter refuses what Node.js 20.9 lacks, imported or as a property, and nothing older', async () => {
  const code = `
    import { createHash, hash } from 'node:crypto';
    import { readdirSync } from 'node:fs';
    export const digests = [createHash('sha256'), hash('sha256', '')];
    export const folders = readdirSync('.', { withFileTypes: true }).map((entry) => entry.parentPath + entry.name);
    export const url = URL.parse('file:///');
  `;
  const [{ messages }] = await new ESLint({ cwd: ROOT }).lintText(code, { filePath: 'server/src/host/cache.ts' });
  const lines = code.split('\n');
  const refused = new Set(
    messages.map(({ line, column, endColumn }) => lines[line - 1].slice(column - 1, endColumn! - 1)),
  );
  expect(refused).toEqual(new Set(['hash', 'parentPath', 'URL.parse']));
});
