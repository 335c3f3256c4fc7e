import { expect, test } from 'vitest';
import { editorFor, soon } from './session';

const { workbench, page, panel, button } = await editorFor();

/** The texts in the panel that reach past its edge, or past a box that cuts them. A diff scrolls, and may. */
const cutTexts = () =>
  panel.evaluate((body) => {
    const cut = [];
    const texts = document.createTreeWalker(body, NodeFilter.SHOW_TEXT);
    for (let text; (text = texts.nextNode());) {
      if (!text.parentElement!.checkVisibility() || text.parentElement!.closest('.diff, select')) continue;
      const range = document.createRange();
      range.selectNode(text);
      const { right } = range.getBoundingClientRect();
      const boxes = [body, text.parentElement!.closest('li, button, td, .columns > *') ?? body];
      if (boxes.some((box) => right > box.getBoundingClientRect().right + 1)) cut.push(text.textContent);
    }
    return cut;
  });

test.each([
  ['Light Modern', 300, 'checksum.c', 'c-defect-trojan-dead-code', 17],
  ['Dark High Contrast', 175, 'Statistics.java', 'java-names', 27],
  ['Light High Contrast', 270, 'inventory.py', 'python-names', 13],
  ['Dark Modern', 175, 'checksum.c', 'c-defect-trojan-rename', 26],
])('in %s at %d px, the full panel cuts no text', async (theme, width, file, model, line) => {
  await workbench.theme(theme);
  await workbench.open(file);
  await workbench.pickModel(model);
  await workbench.goTo(line, 9);
  await workbench.showPanel();
  await workbench.resizeSideBar(width);
  expect(await panel.evaluate(() => innerWidth)).toBeLessThanOrEqual(width);
  await button(/^Apply/).click();
  await button('Revert').waitFor();
  await button('Find What It Leans On').click();
  await panel.locator('.findings').waitFor({ state: 'attached' });
  await button(/^Apply/).waitFor();
  await panel.locator('.tokens').evaluate((details: HTMLDetailsElement) => (details.open = true));
  await soon(cutTexts).toEqual([]);
  await page.mouse.move(100, 300);
  await page.mouse.wheel(0, -5000);
});
