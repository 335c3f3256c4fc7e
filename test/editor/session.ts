import { readFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, afterEach, expect, inject } from 'vitest';
import { launch } from './code-server';

export const SCORE = String.raw`\S+ <?\d\.\d\d`;
export const PLAIN = new RegExp(`^${SCORE}$`);
export const FLIPPED = new RegExp(`^⚑ ${SCORE} → ${SCORE}$`);

export const soon = <T>(read: () => T | Promise<T>) => expect.poll(read, { timeout: 30_000 });

/** One VS Code for the tests of a file. With MISNOMER_SHOTS set to a folder, each test leaves a picture there. */
export async function editorFor(options?: Parameters<typeof launch>[1]) {
  const editor = await launch(inject('vsix'), options);
  const { page, panel } = editor.workbench;
  afterAll(editor.close);
  afterEach(async ({ task }) => {
    const shots = process.env.MISNOMER_SHOTS;
    if (shots) await page.screenshot({ path: path.join(shots, `${task.name.replace(/\W+/g, '-').slice(0, 60)}.png`) });
  });
  return {
    ...editor,
    page,
    panel,
    button: (name: string | RegExp) => panel.getByRole('button', { name, exact: true }).first(),
    onDisk: (name: string) => readFileSync(path.join(editor.folder, name), 'utf8'),
    settings: () => JSON.parse(readFileSync(editor.settingsFile, 'utf8')),
  };
}
