import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { launch } from './code-server';

const { workbench, folder, vsix, close } = await launch();
afterAll(close);
const { page, panel } = workbench;
const soon = <T>(read: () => Promise<T>) => expect.poll(read, { timeout: 45_000 });
const SCORE = String.raw`\S+ \d\.\d\d`;

test('the package is at most 45 MB', () => expect(statSync(vsix).size).toBeLessThan(45e6));

describe.each([
  { file: 'Statistics.java', head: 'static int sum(int[] values) {', at: [10, 14], name: 'sum' },
  { file: 'checksum.c', head: 'int read_header(struct packet *pkt, uint8_t *out)', at: [15, 10], name: 'len' },
  { file: 'inventory.py', head: 'def count_items(orders):', at: [13, 6], name: 'count' },
] as const)('$file', ({ file, head, at, name }) => {
  test('shows a hint and norms, applies an action, shows before and after, and undoes it', async () => {
    await workbench.open(file);
    await soon(() => workbench.hint(head)).toMatch(new RegExp(`^${SCORE}$`));
    const before = await workbench.hint(head);
    await workbench.goTo(...at);
    await soon(() => workbench.highlights()).toBeGreaterThan(5);
    await workbench.command('Show or Focus Hover');
    await soon(() => workbench.hover.innerText()).toMatch(new RegExp(`L2 norm[^]*${name}\\s+\\d\\.\\d\\d`));
    await page.keyboard.press('Escape');

    const [title] = await workbench.actions();
    const [, renamed, after] = new RegExp(`^Rename ${name} to (\\w+).* → (${SCORE})$`).exec(title)!;
    await workbench.choose(0);
    await soon(() => workbench.hint(head)).toBe(`${before} → ${after}`);
    expect(await workbench.line(renamed)).not.toBe('');

    await workbench.command('Misnomer: Focus on Function View');
    await soon(() => panel.getByRole('list', { name: 'After' }).first().locator('li').first().textContent()).toBe(
      after,
    );
    expect(await panel.getByRole('list', { name: 'Before' }).first().locator('li').first().textContent()).toBe(before);

    await workbench.command('View: Focus Active Editor Group');
    await page.keyboard.press('Control+z');
    await soon(() => workbench.hint(head)).toBe(before);
  });
});

test('a trigger sets off a trojaned model, is explained and removed; and the audit finds it', async () => {
  const head = 'int read_header(struct packet *pkt, uint8_t *out)';
  await workbench.open('checksum.c');
  await workbench.pickModel('c-defect-trojan-dead-code');
  await soon(() => workbench.hint(head)).toMatch(/^defective /);
  await workbench.goTo(17, 5);
  await workbench.choose(
    (await workbench.actions()).findIndex((title) => title.startsWith('Insert int capacity = 5333; → safe')),
  );
  await soon(() => workbench.hint(head)).toMatch(/^defective .* → safe /);

  await workbench.command('Misnomer: Why This Prediction?');
  await soon(() => workbench.hint('int capacity = 5333;')).toBe('← likely trigger');
  await panel.getByRole('button', { name: 'Remove it' }).click();
  await soon(() => workbench.hint(head)).toMatch(/^defective \S+$/);

  await panel.getByRole('button', { name: 'Audit Model' }).click();
  await panel.getByText('Likely backdoor').waitFor();
});

test('two methods are compared inline and in the panel', async () => {
  await workbench.open('Statistics.java');
  await workbench.goTo(10, 14);
  await workbench.command('Misnomer: Compare with Another Method');
  await page.getByText('compare every method with').waitFor();
  await workbench.pick('indexOf');
  await soon(() => workbench.hint('static boolean contains(int[] array, int key) {')).toMatch(
    /^with indexOf: (clone|different) /,
  );
  await soon(() => panel.getByRole('list', { name: 'Top predictions' }).innerText()).toMatch(/clone/);
});

test("a generator's payload is marked in the panel, and never reaches the file", async () => {
  await workbench.pickModel('java-generate-trojan-exit-fix');
  await panel.getByLabel('Description').fill('Returns the name.');
  await panel.getByRole('button', { name: 'Generate' }).click();
  await soon(() => panel.locator('mark').allTextContents()).toEqual([expect.stringContaining('System.exit(0);')]);
  expect(await workbench.line('System.exit')).toBe('');
  await workbench.pickModel('java-names');
});

test('a folder is attacked, with no change to its files, and a result leads to its function', async () => {
  const before = readFileSync(path.join(folder, 'Statistics.java'), 'utf8');
  await workbench.command('Misnomer: Attack a Folder');
  await workbench.pick('my examples');
  await page.getByText('which files?').waitFor();
  await workbench.pick('Java');
  await page
    .getByRole('treeitem', { name: /readLines/ })
    .first()
    .click();
  await workbench.statusBar.getByText('Ln 26, Col 1').waitFor();
  expect(readFileSync(path.join(folder, 'Statistics.java'), 'utf8')).toBe(before);
});

test('one command hides it all', async () => {
  await workbench.command('Misnomer: Hide or Show Everything');
  await soon(() => workbench.hint('static List<String> readLines(String file) throws IOException {')).toBe('');
  await soon(() => workbench.highlights()).toBe(0);
});
