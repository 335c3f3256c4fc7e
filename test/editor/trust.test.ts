import { test } from 'vitest';
import { editorFor } from './session';

const files = {
  '.vscode/settings.json': JSON.stringify({
    'misnomer.model': { java: 'java-names-bilstm', c: 'c-defect-trojan-rename' },
  }),
};
const { workbench, page } = await editorFor({
  files,
  settings: { 'misnomer.model.java': 'java-names-robust' },
  trusted: false,
});
const inUse = (model: string) => workbench.statusBar.getByText(model, { exact: true }).waitFor();

test("a workspace chooses no model until it is trusted, however it nests the setting; the user's own choice holds", async () => {
  await workbench.open('checksum.c');
  await inUse('c-defect');
  await workbench.open('Statistics.java');
  await inUse('java-names-robust');

  await workbench.command('Workspaces: Manage Workspace Trust');
  await page
    .getByRole('button', { name: /^Trust(,|$)/ })
    .first()
    .click();
  await workbench.statusBar.getByText('Restricted Mode').waitFor({ state: 'detached' });
  await page.keyboard.press('Escape');
  await workbench.open('Statistics.java');
  await inUse('java-names-bilstm');
});
