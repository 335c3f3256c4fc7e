// The main job: see a prediction, change it, and go back.
import { execFileSync } from 'node:child_process';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, inject, test } from 'vitest';
import { example, read, ROOT } from '../support/data';
import { editorFor, FLIPPED, PLAIN, SCORE, soon } from './session';
import { tool } from './tools';

const files = {
  'Arrays.java': execFileSync('unzip', ['-p', tool('JDK_SOURCES'), 'java.base/java/util/Arrays.java'], {
    encoding: 'utf8',
  }),
  // As Windows saves it.
  'scanner.c': `\uFEFF${read(ROOT, 'node_modules', 'tree-sitter-python', 'src', 'scanner.c').replaceAll('\n', '\r\n')}`,
  'inventory.py': read(example('inventory.py')),
};
const { workbench, page, panel, button, folder, home, onDisk } = await editorFor({ files });
const SUM = 'static int sum(int[] values) {';
const ORANGE = 'rgb(240, 136, 62)';

test('the package is at most 45 MB', () => expect(statSync(inject('vsix')).size).toBeLessThan(45e6));

test.each([
  { file: 'Arrays.java', head: 'public static String toString(int[] a) {', name: 'a', before: '(int[] ' },
  {
    file: 'scanner.c',
    head: 'unsigned tree_sitter_python_external_scanner_serialize(void *payload, char *buffer) {',
    name: 'size',
    before: 'size_t ',
  },
  { file: 'inventory.py', head: 'def count_items(orders):', name: 'count', before: '\n    ' },
])(
  '$file: a hint, a hover, an action, a flip that stands out, and Revert to the same bytes',
  async ({ file, head, name, before }) => {
    const text = files[file];
    const lines = text.slice(0, text.indexOf(before + name, text.indexOf(head)) + before.length).split('\n');
    const hint = async () => /(?:⚑ \S+ \S+ → )?\S+ \S+$/.exec(await workbench.line(head.split('(')[0] + '('))?.[0];
    await workbench.open(file);
    await workbench.goTo(lines.length, lines.at(-1)!.length + 1);
    await soon(hint).toMatch(PLAIN);
    const first = await hint();
    await soon(() => workbench.highlights()).toBeGreaterThan(5);
    await workbench.command('Show or Focus Hover');
    await soon(() => workbench.hover.innerText()).toMatch(
      new RegExp(`name ${name}\\b[^]*L2 norm[^]*${name}\\s+\\d\\.\\d\\d`),
    );
    await page.keyboard.press('Escape');

    const [title] = await workbench.actions();
    const after = new RegExp(`^⚑ Rename ${name} to .* → (${SCORE})$`).exec(title)![1];
    await workbench.choose(0);
    await soon(hint).toBe(`⚑ ${first} → ${after}`);
    await soon(() => workbench.styles('⚑', 'color')).toEqual([ORANGE]);
    await workbench.showPanel();
    const top = (list: string) => panel.getByRole('list', { name: list }).first().locator('li').first().textContent();
    await soon(() => top('After')).toBe(after);
    expect(await top('Before')).toBe(first);
    await workbench.save();
    expect(onDisk(file)).not.toBe(text);

    await workbench.command('Misnomer: Revert Function');
    await soon(hint).toBe(first);
    await workbench.save();
    expect(onDisk(file)).toBe(text);
  },
);

test("the server and its child run under Electron's marks", () => {
  const processes = execFileSync('pgrep', ['-f', `${home}.*(cli|inference).js`], { encoding: 'utf8' })
    .trim()
    .split('\n');
  expect(processes.map((pid) => readFileSync(`/proc/${pid}/environ`, 'utf8').includes('electron.cjs'))).toEqual([
    true,
    true,
  ]);
});

test('a double click applies a suggestion once, and Undo takes it back in one step', async () => {
  await workbench.open('Statistics.java');
  await workbench.goTo(10, 14);
  await panel.locator('.suggestions summary', { hasText: 'Rename sum' }).first().click();
  await soon(() => panel.getByLabel('Changed lines').first().innerText()).toMatch(/^- int sum = 0;\n\+ int \w+ = 0;/);
  await button(/^Apply/).dblclick();
  await soon(() => workbench.hint(SUM)).toMatch(FLIPPED);
  await workbench.command('View: Focus Active Editor Group');
  await page.keyboard.press('Control+z');
  await soon(() => workbench.hint(SUM)).toMatch(PLAIN);
  expect(await workbench.toasts.getByText('Misnomer').count()).toBe(0);
});

test('the baseline outlasts a reload, and is pinned, reset and reverted from the panel and the palette', async () => {
  await button(/^Apply/).click();
  await soon(() => workbench.hint(SUM)).toMatch(FLIPPED);
  await workbench.save();
  await page.waitForTimeout(1000);
  await page.reload();
  await soon(() => workbench.hint(SUM)).toMatch(FLIPPED);
  for (const [act, hint] of [
    [() => button('Pin').click(), PLAIN],
    [() => workbench.command('Misnomer: Reset Baseline'), FLIPPED],
    [() => workbench.command('Misnomer: Pin This Version'), PLAIN],
    [() => button('Reset').click(), FLIPPED],
    [() => button('Revert').dblclick(), PLAIN],
  ] as const) {
    await act();
    await soon(() => workbench.hint(SUM)).toMatch(hint);
  }
  await workbench.save();
  expect(onDisk('Statistics.java')).toBe(read(example('Statistics.java')));
});

test('Revert shows a diff and asks before it drops what was typed', async () => {
  await workbench.goTo(14, 19);
  await page.keyboard.type(' / 2');
  const diff = page.locator('.tab', { hasText: 'now ↔ reverted' });
  for (const [choice, line] of [
    ['Cancel', 'return sum / 2;'],
    ['Revert and Drop Them', 'return sum;'],
  ]) {
    await button('Revert').click();
    await diff.waitFor();
    await page.locator('.monaco-diff-editor .line-insert').first().waitFor({ state: 'attached' });
    await workbench.toasts.getByRole('button', { name: choice }).click();
    await diff.waitFor({ state: 'detached' });
    await soon(() => workbench.line('return sum')).toBe(line);
  }
});

test('what another program wrote becomes the baseline', async () => {
  await workbench.save();
  writeFileSync(
    path.join(folder, 'Statistics.java'),
    onDisk('Statistics.java').replace('sum += value', 'sum *= value + 1'),
  );
  await soon(() => workbench.line('sum *=')).not.toBe('');
  await workbench.command('Misnomer: Revert Function');
  await workbench.told('sum is the same as its baseline');
  writeFileSync(path.join(folder, 'Statistics.java'), read(example('Statistics.java')));
  await soon(() => workbench.line('sum += value')).not.toBe('');
});

test('the model is made to predict a name, from the palette and from the panel', async () => {
  await workbench.goTo(9, 17);
  const ask = async (target: string) => {
    await workbench.command('Misnomer: Make the Model Predict');
    await page.getByPlaceholder('readConfig').fill(target);
    await page.keyboard.press('Enter');
  };
  await ask('sum');
  await workbench.told('already predicts sum');
  await ask('close');
  await soon(() => workbench.line('static int sum')).toMatch(/→ close /);
  await button('Revert').click();
  await soon(() => workbench.hint(SUM)).toMatch(PLAIN);

  await panel.getByLabel('Make the model predict').fill('parse');
  await button('Search').click();
  await soon(() => panel.locator('.outcome').first().textContent()).toMatch(/^⚑ parse /);
  await button(/^Show \d more/).click();
  expect(await panel.locator('.outcome').count()).toBeGreaterThan(3);
  await button('Show fewer').click();
  expect(await panel.locator('.outcome').count()).toBe(3);
});

test("a hover's link opens the menu, whose last edits are in a list", async () => {
  await workbench.goTo(10, 14);
  await workbench.command('Show or Focus Hover');
  await workbench.hover.getByText('Attack this name').click();
  await workbench.choose((await workbench.menu()).findIndex((title) => /^All \d+ edits/.test(title)));
  await page.getByText('apply an edit').waitFor();
  await workbench.pick('zoom_ratio');
  await soon(() => workbench.line('zoom_ratio')).toBe('int zoom_ratio;');
  await button('Revert').click();
  await soon(() => workbench.line('zoom_ratio')).toBe('');
});

test("a hint's links pin, reset, revert and explain", async () => {
  const follow = async (link: string) => {
    const hint = workbench.editor.locator('.view-line', { hasText: 'int sum(' }).locator('[class*="dyn-rule"]').last();
    // A hint that is drawn again takes its tooltip with it.
    await soon(async () => {
      await page.mouse.move(0, 0);
      await hint.hover();
      await workbench.hover.getByText(link, { exact: true }).click({ timeout: 2000 });
      return true;
    }).toBe(true);
    await page.keyboard.press('Escape');
  };
  await button(/^Apply/).click();
  await soon(() => workbench.hint(SUM)).toMatch(FLIPPED);
  for (const [link, hint] of [
    ['Pin this version', PLAIN],
    ['Reset the baseline', FLIPPED],
    ['Revert', PLAIN],
  ] as const) {
    await follow(link);
    await soon(() => workbench.hint(SUM)).toMatch(hint);
  }
  await workbench.goTo(18, 19);
  await follow('Why this prediction?');
  await panel
    .getByText(/^Without it, sum falls/)
    .first()
    .waitFor();
});

test('Attack Here opens the menu, or says why not', async () => {
  await workbench.goTo(2, 1);
  await workbench.command('Misnomer: Attack Here');
  await workbench.told('Put the cursor in a function');
  await workbench.goTo(10, 14);
  await workbench.command('Misnomer: Attack Here');
  expect((await workbench.menu())[0]).toMatch(/^⚑ Rename sum/);
  await page.keyboard.press('Escape');
});

test("the panel's lists lead to the code, and a search can be stopped", async () => {
  await workbench.goTo(18, 19);
  await button('Stop').click();
  await panel.getByText('The search was stopped.').waitFor();
  await panel
    .locator('.variables')
    .getByRole('button', { name: /^target/ })
    .click();
  await workbench.statusBar.getByText(/^Ln 17, .*6 selected/).waitFor();
  await button('Find What It Leans On').click();
  await panel
    .getByText(/^Without it, indexOf falls from 0\.\d\d to/)
    .first()
    .waitFor();
  await panel.locator('.findings').getByRole('button', { name: 'index', exact: true }).click();
  await workbench.statusBar.getByText(/^Ln 18, .*5 selected/).waitFor();
  await panel.getByText(/^This function's \d+ tokens/).click();
  await panel.getByRole('cell', { name: 'equals' }).waitFor();
  await panel.getByRole('heading', { name: 'Frequency and norm' }).click();
  await panel.locator('canvas').waitFor({ state: 'hidden' });
});

test('one command hides it all, and the panel brings it back', async () => {
  await workbench.command('Misnomer: Hide or Show Everything');
  await soon(() => workbench.hint(SUM)).toBe('');
  await soon(() => workbench.highlights()).toBe(0);
  await button('Show Everything').click();
  await soon(() => workbench.hint(SUM)).toMatch(PLAIN);
});
