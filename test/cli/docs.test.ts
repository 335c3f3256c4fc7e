import { cpSync, existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { manifestJsonSchema } from '../../server/src/engine/models/manifest';
import { folderWith, outputOf } from '../support/cli';
import { read, readJson, ROOT } from '../support/data';

const PAGES = [
  'README.md',
  'ARCHITECTURE.md',
  ...readdirSync(path.join(ROOT, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];

/** A `console` block needs nothing but the checkout. What it shows after a command must be in that command's output. */
const sessionsOf = (page: string) =>
  [...read(ROOT, page).matchAll(/```console\n([^]*?)```/g)].flatMap(([, block]) => block.split(/^\$ /m).slice(1));

test.each(PAGES.filter((page) => sessionsOf(page).length > 0))('the commands of %s work as shown', (page) => {
  const cwd = folderWith();
  cpSync(path.join(ROOT, 'media', 'examples'), path.join(cwd, 'media', 'examples'), { recursive: true });
  for (const session of sessionsOf(page)) {
    const [command, ...shown] = session.trim().split('\n');
    const words = command.replace(/^(npx )?misnomer /, '').match(/'[^']*'|\S+/g)!;
    const output = outputOf(
      words.map((word) => word.replaceAll("'", '')),
      { cwd },
    );
    for (const line of shown.filter((line) => line !== '…')) expect(output).toContain(line);
  }
});

test.each(PAGES)('the links of %s lead somewhere', (page) => {
  const targets = [...read(ROOT, page).matchAll(/\]\((?!https?:)([^)#]+)/g)].map(([, target]) => target);
  expect(targets.filter((target) => !existsSync(path.join(ROOT, path.dirname(page), target)))).toEqual([]);
});

test("the manifest's JSON schema is up to date", () => {
  expect(readJson(ROOT, 'media', 'manifest.schema.json')).toEqual(manifestJsonSchema());
});
