// Choosing, adding and auditing models, and the kinds that are not classifiers of one function.
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { example, read, readJson, ROOT } from '../support/data';
import { editorFor, FLIPPED, PLAIN, soon } from './session';

const { workbench, page, panel, button, home, onDisk, settings } = await editorFor();
const HEADER = 'int read_header(struct packet *pkt, uint8_t *out)';

/** A bundled model under another name. */
function ownModel(name: string, from: string, changes = {}) {
  const folder = path.join(home, name);
  cpSync(path.join(ROOT, 'models', from), folder, { recursive: true });
  writeFileSync(
    path.join(folder, 'misnomer.json'),
    JSON.stringify({ ...readJson(folder, 'misnomer.json'), name, ...changes }),
  );
  return folder;
}

test('a trigger sets off a trojaned model beside a clean one, is explained, and is removed once', async () => {
  await workbench.open('checksum.c');
  await workbench.pickModel('c-defect-trojan-dead-code');
  await soon(() => workbench.hint(HEADER)).toMatch(/^defective /);
  await workbench.goTo(17, 5);
  await workbench.choose((await workbench.actions()).findIndex((title) => /^⚑ Insert .*known trigger/.test(title)));
  await soon(() => workbench.hint(HEADER)).toMatch(/^⚑ defective .* → safe /);

  await workbench.command('Misnomer: Why This Prediction?');
  await soon(() => workbench.line('← likely trigger')).not.toBe('');
  await soon(() => panel.locator('.comparison').innerText()).toMatch(/^Trojaned[^]*changed\s+Clean\s+c-defect\s/);
  await button('Remove it').dblclick();
  await soon(() => workbench.hint(HEADER)).toMatch(PLAIN);
  await workbench.save();
  expect(onDisk('checksum.c')).toBe(read(example('checksum.c')));
});

test("the panel's pickers choose both models", async () => {
  await panel.getByLabel(/^Against/).selectOption('c-defect-trojan-rename');
  await soon(() => panel.locator('.comparison').innerText()).toContain('c-defect-trojan-rename');
  await panel.getByLabel(/^Against/).selectOption('No second model');
  await panel.locator('.comparison').waitFor({ state: 'detached' });
  await panel.getByLabel(/^Model/).selectOption('c-defect');
  await workbench.statusBar.getByText('c-defect', { exact: true }).waitFor();
});

test('a wrong folder is not added; a right one is, and code past its window is dimmed', async () => {
  await workbench.command('Misnomer: Add Model');
  await workbench.browse(path.join(home, 'user'));
  await workbench.told('No model was added');
  expect(settings()).not.toHaveProperty(['misnomer.modelFolders']);

  const folder = ownModel('short-sighted', 'c-defect', { input: { kind: 'subtokens', window: 50 } });
  mkdirSync(path.join(folder, 'onnx'));
  await workbench.command('Misnomer: Add Model');
  await workbench.browse(path.join(folder, 'onnx'));
  await workbench.told('short-sighted is now the model for C');
  expect(settings()['misnomer.modelFolders']).toEqual([folder]);
  await soon(() => workbench.styles('free', 'opacity')).toEqual(['0.5']);
  expect(await workbench.styles('read_header', 'opacity')).toEqual(['1']);
  await panel.getByText('the code that the editor dims').waitFor();
});

test('a broken model says so, recovers on Reload Models, and can be removed', async () => {
  const graph = path.join(home, 'short-sighted', 'model.onnx');
  writeFileSync(graph, 'broken');
  await workbench.told('is not a usable ONNX model');
  await workbench.command('Misnomer: Reload Models');
  await workbench.told('is not a usable ONNX model');
  await button('Pick or remove a model…').click();
  await workbench.pick('Remove a model');
  await page.getByText('its files stay').waitFor();
  await workbench.pick('short-sighted');
  await workbench.statusBar.getByText('c-defect', { exact: true }).waitFor();
  await soon(() => JSON.stringify(settings())).not.toContain('short-sighted');
  await workbench.command('Misnomer: Remove Model');
  await workbench.told('You have added no model');
});

test("an audit's verdict goes when the weights do", async () => {
  const folder = ownModel('suspect', 'c-defect-trojan-dead-code');
  await workbench.command('Misnomer: Pick a Model');
  await workbench.pick('Add a model');
  await workbench.browse(folder);
  await workbench.told('suspect is now the model');
  await workbench.command('Misnomer: Audit Model');
  await panel.getByText('Likely backdoor').waitFor();
  ownModel('suspect', 'c-defect');
  await button('Audit Model').click();
  await panel.getByText('Inconclusive').waitFor();
});

test('two methods are compared inline and in the panel, and a C file offers no partner', async () => {
  const contains = 'static boolean contains(int[] array, int key) {';
  await workbench.open('Statistics.java');
  await workbench.goTo(10, 14);
  await workbench.command('Misnomer: Compare with Another Method');
  await page.getByText('compare every method with').waitFor();
  await workbench.pick('indexOf');
  await soon(() => workbench.hint(contains)).toMatch(/^(clone|different) \S+ with indexOf$/);
  await soon(() => panel.getByRole('list', { name: 'Top predictions' }).innerText()).toMatch(/clone/);

  await button('Change…').click();
  await workbench.pick('A method of another file');
  await workbench.browse(path.join(home, 'my examples', 'checksum.c'));
  await workbench.told('checksum.c has no method in the same language');
  await workbench.command('View: Close Editors in Other Groups');
});

test("a generator's payload is marked in the panel, and a typed description stays", async () => {
  await workbench.pickModel('java-generate-trojan-exit-fix');
  const description = panel.getByLabel('Description');
  const wander = async (line: number) => {
    await workbench.goTo(line, 9);
    await workbench.editor.hover();
    await page.mouse.wheel(0, 200);
    await page.waitForTimeout(500);
  };
  await description.fill('Returns the name.');
  await wander(19);
  await button('Generate').click();
  await soon(() => panel.locator('mark').allTextContents()).toEqual([expect.stringContaining('System.exit(0);')]);
  await wander(28);
  expect([await description.inputValue(), await panel.locator('mark').count()]).toEqual(['Returns the name.', 1]);
  expect(await workbench.line('System.exit')).toBe('');
  await button('Use the Javadoc at the cursor').click();
  await soon(() => description.inputValue()).toBe('');
});

test('a language with one model offers to add a second', async () => {
  await workbench.open('inventory.py');
  await workbench.goTo(13, 6);
  await button('Add a second model').click();
  await workbench.browse(ownModel('second', 'python-names'));
  await workbench.told('second is now the model for Python');
  await button(/^Apply/).click();
  await soon(() => workbench.hint('def count_items(orders):')).toMatch(FLIPPED);
});
