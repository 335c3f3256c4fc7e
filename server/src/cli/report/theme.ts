/** The two accents, `attack` and `control`, stay apart under colour blindness. */
export const LIGHT = {
  page: '#f6f7f9',
  card: '#fff',
  ink: '#1c2128',
  soft: '#59636e',
  rule: '#dfe3e8',
  grid: '#dfe3e8',
  attack: '#c2410c',
  control: '#2563b8',
  plain: '#7d8793',
  removed: '#ffdcd7',
  added: '#ccf2d5',
};

export type Palette = typeof LIGHT;

const DARK: Palette = {
  page: '#12151a',
  card: '#1a1f26',
  ink: '#e6e9ed',
  soft: '#9ca6b2',
  rule: '#303843',
  grid: '#303843',
  attack: '#fb923c',
  control: '#6ea8f5',
  plain: '#7d8793',
  removed: '#5b2424',
  added: '#1c4a2c',
};

/** Some of the way from the editor's background to its text. Unlike a theme's optional colours, that always shows. */
const shade = (percent: number): string => `color-mix(in srgb, var(--ink) ${percent}%, var(--page))`;

/** In VS Code, the ground and the text are the theme's own. The accents stay ours, so that they keep their meaning. */
const EDITOR: Partial<Palette> = {
  page: 'var(--vscode-editor-background)',
  ink: 'var(--vscode-editor-foreground)',
  card: shade(3),
  soft: shade(80),
  grid: shade(16),
  // Only high-contrast themes have this colour.
  rule: `var(--vscode-contrastBorder, ${shade(16)})`,
};

/** Each colour as the variable that holds it in a page. */
export const THEMED = Object.fromEntries(Object.keys(LIGHT).map((name) => [name, `var(--${name})`])) as Palette;

function variablesOf(palette: Partial<Palette>): string {
  return Object.entries(palette)
    .map(([name, colour]) => `--${name}: ${colour};`)
    .join(' ');
}

/**
 * A browser follows the system's theme. A VS Code webview names the editor's by a class of the body, and gives light
 * high contrast the dark one's class as well, so the light rule comes last.
 */
export const THEME_STYLE = `
:root { color-scheme: light dark; ${variablesOf(LIGHT)} }
@media (prefers-color-scheme: dark) { :root { ${variablesOf(DARK)} } }
.vscode-dark, .vscode-high-contrast { color-scheme: dark; ${variablesOf({ ...DARK, ...EDITOR })} }
.vscode-light, .vscode-high-contrast-light { color-scheme: light; ${variablesOf({ ...LIGHT, ...EDITOR })} }
`;
