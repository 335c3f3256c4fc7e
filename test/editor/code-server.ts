import { execFileSync, spawn } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { chromium } from 'playwright-core';
import { ROOT } from '../support/data';
import { tool } from './tools';
import { Workbench } from './workbench';

/** A quiet editor: nothing that asks the network, covers the page or moves by itself. */
const SETTINGS = {
  'chat.disableAIFeatures': true,
  'editor.cursorBlinking': 'solid',
  'editor.minimap.enabled': false,
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'extensions.ignoreRecommendations': true,
  'files.autoSave': 'off',
  'git.enabled': false,
  'security.workspace.trust.startupPrompt': 'never',
  'telemetry.telemetryLevel': 'off',
  'update.mode': 'none',
  'workbench.colorTheme': 'Dark Modern',
  'workbench.enableExperiments': false,
  'workbench.reduceMotion': 'on',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.startupEditor': 'none',
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
};

const CHROMIUM_FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

interface Options {
  settings?: object;
  /** More files for the workspace. */
  files?: Record<string, string | Uint8Array>;
  trusted?: boolean;
}

/** Writes the VSIX, which takes a while, and gives its path. */
export function packageInto(folder: string): string {
  const script = path.join(ROOT, 'scripts', 'package.mjs');
  return /^.*\.vsix/m.exec(execFileSync(process.execPath, [script, '--out', folder], { encoding: 'utf8' }))![0];
}

/**
 * VS Code keeps NODE_OPTIONS from its extensions, so the installed extension is made to load Electron's marks first,
 * and to pass them on to every process that it starts.
 */
function markAsElectron(extensions: string) {
  const preload = JSON.stringify(path.join(ROOT, 'test', 'support', 'electron.cjs'));
  const installed = readdirSync(extensions).find((name) => name.startsWith('misnomer.'))!;
  const main = path.join(extensions, installed, 'dist', 'extension.js');
  const marks = `"use strict"; require(${preload}); process.env.NODE_OPTIONS = ${JSON.stringify(`--require ${preload}`)};`;
  writeFileSync(main, `${marks}\n${readFileSync(main, 'utf8')}`);
}

/** Installs the package into a fresh VS Code, and opens that on a copy of the examples. */
export async function launch(vsix: string, { settings = {}, files = {}, trusted = true }: Options = {}) {
  const [prefix, executablePath] = [tool('CODE_SERVER'), tool('CHROMIUM')];
  const home = mkdtempSync(path.join(tmpdir(), 'misnomer-editor-'));
  const [folder, user] = ['my examples', 'user'].map((name) => path.join(home, name));
  cpSync(path.join(ROOT, 'media', 'examples'), folder, { recursive: true });
  const settingsFile = path.join(user, 'User', 'settings.json');
  const written = [
    [settingsFile, JSON.stringify({ ...SETTINGS, ...settings })],
    ...Object.entries(files).map(([name, contents]) => [path.join(folder, name), contents]),
  ] as [string, string][];
  for (const [file, contents] of written) {
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, contents);
  }

  // The `code-server` script takes any node from PATH, and doesn't quote its arguments.
  const node = path.join(prefix, 'bin', 'node');
  const flags = [
    path.join(prefix, 'share', 'code-server', 'out', 'node', 'entry.js'),
    `--user-data-dir=${user}`,
    `--extensions-dir=${path.join(home, 'extensions')}`,
    '--disable-telemetry',
    '--disable-update-check',
  ];
  const xdg = Object.fromEntries(['CONFIG', 'DATA', 'CACHE'].map((kind) => [`XDG_${kind}_HOME`, home]));
  // The extension has to turn ONNX Runtime's telemetry off by itself.
  const env = { ...process.env, ...xdg, EXTENSIONS_GALLERY: '{}', ORT_DISABLE_TELEMETRY: undefined };
  execFileSync(node, [...flags, '--install-extension', vsix], { env });
  markAsElectron(path.join(home, 'extensions'));

  const serving = [
    '--bind-addr=127.0.0.1:0',
    '--auth=none',
    '--disable-proxy',
    ...(trusted ? ['--disable-workspace-trust'] : []),
  ];
  const server = spawn(node, [...flags, ...serving], { env, detached: true, stdio: ['ignore', 'pipe', 'ignore'] });
  const stop = () => {
    process.off('exit', stop);
    process.kill(-server.pid!, 'SIGKILL');
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  };
  process.on('exit', stop);
  const address = await new Promise<string>((resolve, reject) => {
    server.on('exit', () => reject(new Error('code-server stopped before it listened.')));
    createInterface({ input: server.stdout }).on('line', (line) => {
      const found = /listening on (http:\S+)/.exec(line);
      if (found) resolve(found[1]);
    });
  });

  const browser = await chromium.launch({ executablePath, args: CHROMIUM_FLAGS });
  const page = await browser.newPage({ viewport: { width: 1280, height: 860 } });
  page.setDefaultTimeout(30_000);
  await page.goto(`${address}?folder=${encodeURIComponent(folder)}`);
  await page.getByRole('treeitem', { name: 'Statistics.java' }).waitFor();
  const close = () => browser.close().finally(stop);
  return { workbench: new Workbench(page), home, folder, settingsFile, close };
}
