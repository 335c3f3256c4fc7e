import { execFileSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { forExtensionPage } from '../../scripts/extension-page.mjs';
import { folderWith } from '../support/cli';
import { ROOT } from '../support/data';

const LARGEST_BYTES = 45e6;

test("the extension's page shows nothing broken and names only files that it has, in small packages", () => {
  const out = folderWith();
  execFileSync(process.execPath, ['scripts/package.mjs', '--out', out, 'all'], { cwd: ROOT });
  const packages = readdirSync(out).map((name) => path.join(out, name));
  expect(packages).toHaveLength(5);
  expect(packages.filter((file) => statSync(file).size >= LARGEST_BYTES)).toEqual([]);

  const [vsix] = packages;
  const unzip = (...args: string[]) => execFileSync('unzip', args, { encoding: 'utf8' });
  const pages = unzip('-p', vsix, 'extension/readme.md', 'extension/changelog.md');

  // VS Code's page keeps an image or a link only if it has a web address.
  expect(pages).not.toMatch(/\]\((?!https:|#)|<img|<a /);
  const named = [...pages.matchAll(/\(`([\w/-]+\.(?:md|txt))`\)/g)].map(([, file]) => `extension/${file}`);
  expect(named).toContain('extension/docs/getting-started.md');
  expect(unzip('-Z1', vsix).split('\n')).toEqual(expect.arrayContaining(named));
});

test('web addresses and anchors stay on the page', () => {
  const kept = '![a](https://example.com/a.png) [b](https://example.com) [c](#limits)\n';
  expect(forExtensionPage(`![gone](docs/images/attack.gif)\n\n${kept}`)).toBe(kept);
});
