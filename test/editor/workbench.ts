import type { Locator, Page } from 'playwright-core';

/** VS Code draws spaces as no-break ones, and pads hints with hair spaces. */
const plain = (text: string) => text.replace(/\s+/g, ' ').trim();

/** What a user does in VS Code, and what they see. */
export class Workbench {
  readonly editor: Locator;
  readonly panel: Locator;
  readonly hover: Locator;
  readonly statusBar: Locator;
  readonly input: Locator;
  readonly toasts: Locator;

  constructor(readonly page: Page) {
    this.editor = page.locator('.editor-group-container.active .editor-instance .monaco-editor .view-lines');
    this.panel = this.webview('webviewView');
    this.hover = page.locator('.editor-instance .monaco-hover:not(.hidden)');
    this.statusBar = page.locator('.part.statusbar');
    this.toasts = page.locator('.notifications-toasts');
    this.input = page.locator('.quick-input-box input');
  }

  /** The body of the side panel, or with no purpose, of a webview in an editor tab. */
  webview(purpose?: string): Locator {
    const kind = purpose ? `[src*="purpose=${purpose}"]` : ':not([src*="purpose="])';
    return this.page.frameLocator(`iframe.webview.ready${kind}`).frameLocator('iframe#active-frame').locator('body');
  }

  /** Filters the list that is open, and takes the row with this text. */
  async pick(text: string, typed = text) {
    await this.input.fill(typed);
    await this.page.locator('.quick-input-list .monaco-list-row', { hasText: text }).first().click();
  }

  async command(title: string) {
    await this.page.keyboard.press('F1');
    await this.pick(title, `>${title}`);
  }

  async open(file: string) {
    await this.page.keyboard.press('F1');
    await this.pick(file);
    await this.page.locator('.tab.active', { hasText: file }).waitFor();
    await this.editor.waitFor();
  }

  async goTo(line: number, column: number) {
    await this.page.keyboard.press('F1');
    await this.pick(`line ${line}`, `:${line}:${column}`);
  }

  async pickModel(name: string) {
    await this.statusBar
      .getByLabel(/^Misnomer model/)
      .first()
      .click();
    await this.input.fill(name);
    await this.page.locator('.quick-input-list .label-name', { hasText: new RegExp(`^\\s*${name}\\s*$`) }).click();
    await this.statusBar.getByText(name, { exact: true }).waitFor();
  }

  /** The text of the first line that holds `code`, with its hint. */
  async line(code: string): Promise<string> {
    const lines = await this.editor.locator('.view-line').allTextContents();
    return lines.map(plain).find((line) => line.includes(code)) ?? '';
  }

  /** The hint that follows `code`, which must run to the end of its line. */
  async hint(code: string): Promise<string> {
    return (await this.line(code)).split(code)[1]?.trim() ?? '';
  }

  /** Opens the menu of code actions at the cursor, and gives their titles. */
  async actions(): Promise<string[]> {
    await this.command('Refactor...');
    return this.menu();
  }

  /** The titles in the menu of code actions, once that is open. */
  async menu(): Promise<string[]> {
    const rows = this.page.locator('.action-widget .monaco-list-row.action .title');
    await rows.first().waitFor();
    return (await rows.allTextContents()).map(plain);
  }

  /** Takes an action from the open menu, by its place in it. */
  async choose(index: number) {
    for (let step = 0; step < index; step++) await this.page.keyboard.press('ArrowDown');
    await this.page.keyboard.press('Enter');
  }

  /** How many names in view have the dotted line of a local. */
  async highlights(): Promise<number> {
    return this.page
      .locator('.editor-instance [class*="ced-"]')
      .evaluateAll((marks) => marks.filter((mark) => getComputedStyle(mark).borderBottomStyle === 'dotted').length);
  }

  /** Waits for a notification, and then clears them all. */
  async told(text: string | RegExp) {
    await this.toasts.getByText(text).first().waitFor();
    await this.command('Notifications: Clear All Notifications');
  }

  /** Answers the dialog that asks for a file or a folder. */
  async browse(place: string) {
    await this.page.locator('.quick-input-list').getByText('..', { exact: true }).waitFor();
    await this.input.fill(place);
    // The dialog lists the place before it takes it.
    await this.page.waitForTimeout(500);
    await this.page.keyboard.press('Enter');
  }

  async showPanel() {
    await this.command('Misnomer: Focus on Function View');
    await this.panel.locator('main, .empty button').first().waitFor();
  }

  async resizeSideBar(width: number) {
    const { x, y, width: now } = (await this.page.locator('.part.sidebar').boundingBox())!;
    await this.page.mouse.move(x + now, y + 10);
    await this.page.mouse.down();
    await this.page.mouse.move(x + width, y + 10, { steps: 4 });
    await this.page.mouse.up();
  }

  /** Saves the active file, and waits until that is done. */
  async save() {
    await this.command('View: Focus Active Editor Group');
    await this.page.keyboard.press('Control+s');
    await this.page.locator('.editor-group-container.active .tab.active:not(.dirty)').waitFor();
  }

  /** The computed style of each piece of the editor's text that holds `text`. */
  styles(text: string, property: string): Promise<string[]> {
    return this.editor
      .locator('.view-line > span > span', { hasText: text })
      .evaluateAll((spans, name) => spans.map((span) => getComputedStyle(span).getPropertyValue(name)), property);
  }

  async theme(name: string) {
    await this.command('Preferences: Color Theme');
    await this.page.getByPlaceholder(/Select Color Theme/).waitFor();
    await this.pick(name);
  }
}
