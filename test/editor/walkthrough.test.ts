// A newcomer's first steps, and an attack on a folder.
import { expect, test } from 'vitest';
import { example, read, sample } from '../support/data';
import { editorFor, PLAIN, soon } from './session';

const files = Object.fromEntries(Array.from({ length: 400 }, (_, at) => [`many/${at}.c`, read(sample('c'))]));
const { workbench, page, panel, button, onDisk } = await editorFor({ files });

const step = (title: string) => page.locator('.getting-started-step', { hasText: title }).click();
const press = (name: string) => page.locator('.getting-started-step.expanded').getByRole('button', { name }).click();
const result = (name: RegExp) => page.getByRole('treeitem', { name }).first();

test('the empty panel opens the examples, and opening them again keeps saved edits', async () => {
  await workbench.showPanel();
  await button('Open the Examples').click();
  await soon(() => workbench.hint('static int sum(int[] values) {')).toMatch(PLAIN);
  await page.keyboard.press('Home');
  await page.keyboard.type('int mine; ');
  await workbench.save();
  await workbench.command('View: Close All Editors');
  await workbench.command('Misnomer: Open the Examples');
  await page.locator('.tab.active', { hasText: 'Statistics.java' }).waitFor();
  await soon(() => workbench.line('int mine;')).toBe('int mine; int sum = 0;');
  await workbench.command('View: Close All Editors');
  await workbench.command('View: Close Primary Side Bar');
});

test('every button of the walkthrough works, in its order', async () => {
  await workbench.command('Welcome: Open Walkthrough');
  await workbench.pick('Fool a Model of Code');
  await step('See what the model says');
  await press('Open the Examples');
  await soon(() => workbench.hint('static int indexOf(String[] items, String target) {')).toMatch(PLAIN);

  await step('Change its mind');
  await press('Attack Here');
  expect((await workbench.menu())[0]).toMatch(/^⚑ Rename sum/);
  await page.keyboard.press('Escape');
  await press('Open the Panel');
  await panel.getByRole('heading', { name: /^sum/ }).waitFor();

  await step('Set off a backdoor');
  await press('Open checksum.c');
  await page.locator('.tab.active', { hasText: 'checksum.c' }).waitFor();
  await press('Pick a Model');
  await workbench.pick('c-defect-trojan-dead-code');
  await workbench.statusBar.getByText('c-defect-trojan-dead-code').waitFor();

  await step('Measure it on your code');
  await press('Attack a Folder');
  await workbench.pick('my examples');
  await page.getByText('which files?').waitFor();
  await workbench.pick('Java');
  await result(/readLines/).waitFor();
  expect(onDisk('Statistics.java')).toBe(read(example('Statistics.java')));
});

test('results outlast a reload, and lead to a function that has moved', async () => {
  await workbench.command('View: Close All Editors');
  await page.waitForTimeout(1000);
  await page.reload();
  await result(/readLines/).click();
  await workbench.statusBar.getByText(/^Ln 26, /).waitFor();
  await workbench.goTo(1, 1);
  await page.keyboard.type('\n\n\n');
  await result(/contains/).click();
  await workbench.statusBar.getByText(/^Ln 40, /).waitFor();
  await workbench.command('File: Revert File');
});

test('a result has a diff, and the run a report', async () => {
  await result(/readLines/).hover();
  await result(/readLines/)
    .getByRole('button', { name: 'Show the Edit' })
    .click();
  await page.locator('.monaco-diff-editor .line-insert').first().waitFor({ state: 'attached' });
  await workbench.command('Misnomer: Open the Attack Report');
  await workbench.webview().getByText('readLines').first().waitFor();
});

test('a folder attack is cancelled from the status bar or the palette, and goes on from there', async () => {
  const progress = workbench.statusBar.getByText(/Attacking my examples: /);
  const done = async () => Number(/([\d,]+) functions/.exec(await progress.innerText())![1].replace(',', ''));
  const start = async () => {
    await workbench.command('Misnomer: Attack a Folder');
    await workbench.pick('my examples');
    await page.getByText('which files?').waitFor();
    await workbench.pick('C');
  };
  await start();
  await soon(done).toBeGreaterThan(800);
  await progress.click();
  await workbench.told('again to go on from there');
  await start();
  expect(await done()).toBeGreaterThan(800);
  await workbench.command('Misnomer: Cancel Running Attacks');
  await workbench.told('again to go on from there');
});
