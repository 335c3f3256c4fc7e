import { type Browser, chromium, type Page } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { tool } from '../editor/tools';
import { folderWith, outputOf } from '../support/cli';
import { example, read } from '../support/data';

const WEBVIEW_HOST = 'share/code-server/lib/vscode/out/vs/workbench/contrib/webview/browser/pre/index.html';

/** What a webview gets in VS Code's default themes. The system is set to the opposite, which must not matter. */
const THEMES = [
  { classes: 'vscode-light', system: 'dark', page: 'rgb(255, 255, 255)', ink: 'rgb(59, 59, 59)' },
  { classes: 'vscode-dark', system: 'light', page: 'rgb(31, 31, 31)', ink: 'rgb(204, 204, 204)' },
  { classes: 'vscode-high-contrast', system: 'light', page: 'rgb(0, 0, 0)', ink: 'rgb(255, 255, 255)' },
  {
    classes: 'vscode-high-contrast-light vscode-high-contrast',
    system: 'dark',
    page: 'rgb(255, 255, 255)',
    ink: 'rgb(41, 41, 41)',
  },
] as const;

/** WCAG's least contrast for text. */
const READABLE = 4.5;

let browser: Browser;
beforeAll(async () => {
  const args = ['--disable-background-networking', '--host-resolver-rules=MAP * ~NOTFOUND'];
  browser = await chromium.launch({ executablePath: tool('CHROMIUM'), args });
});
afterAll(() => browser.close());

function report(): string {
  const out = folderWith();
  outputOf(['attack', example('Statistics.java'), '--out', out]);
  return read(out, 'report.html');
}

/** The report as a webview shows it: after VS Code's own styles, with the theme's classes and variables. */
function inWebview(html: string, { classes, page, ink }: (typeof THEMES)[number]): string {
  const defaults = /defaultStyles\.textContent = `([^`]+)`/.exec(read(tool('CODE_SERVER'), WEBVIEW_HOST))![1];
  const variables = `:root {
    --vscode-editor-background: ${page}; --vscode-editor-foreground: ${ink};
    --vscode-textPreformat-foreground: #d0d0d0; --vscode-textPreformat-background: #3c3c3c;
  }`;
  return html
    .replace('<head>', `<head><style>${defaults}${variables}</style>`)
    .replace('<body>', `<body class="${classes}">`);
}

/** Each visible text with its contrast against what lies behind it. */
function contrastsIn(page: Page): Promise<{ text: string; contrast: number }[]> {
  return page.evaluate(() => {
    const canvas = new OffscreenCanvas(1, 1).getContext('2d')!;
    const luminanceOf = (layers: string[]) => {
      for (const colour of layers) {
        canvas.fillStyle = colour;
        canvas.fillRect(0, 0, 1, 1);
      }
      const [red, green, blue] = [...canvas.getImageData(0, 0, 1, 1).data].map((value) => (value / 255) ** 2.2);
      return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
    };
    const behind = (element: Element | null): string[] =>
      element ? [...behind(element.parentElement), getComputedStyle(element).backgroundColor] : [];
    const leaves = [...document.querySelectorAll('main *')].filter((it) => it.textContent && !it.firstElementChild);
    return leaves.map((element) => {
      const { color, fill } = getComputedStyle(element);
      const text = luminanceOf([element instanceof SVGElement ? fill : color]) + 0.05;
      const ground = luminanceOf(behind(element)) + 0.05;
      return { text: element.textContent!, contrast: Math.max(text / ground, ground / text) };
    });
  });
}

test.each(THEMES)('under $classes the report has the colours of the editor, and is readable', async (theme) => {
  const page = await browser.newPage({ colorScheme: theme.system });
  await page.setContent(inWebview(report(), theme));
  const styleOf = (selector: string) =>
    page
      .locator(selector)
      .first()
      .evaluate((element) => {
        const { color, backgroundColor } = getComputedStyle(element);
        return [color, backgroundColor];
      });
  expect(await styleOf('body')).toEqual([theme.ink, theme.page]);
  expect(await styleOf('summary code')).toEqual([theme.ink, 'rgba(0, 0, 0, 0)']);
  const contrasts = await contrastsIn(page);
  expect(contrasts.length).toBeGreaterThan(50);
  expect(contrasts.filter(({ contrast }) => contrast < READABLE)).toEqual([]);
});
