import { execFileSync, spawn } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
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
  'telemetry.telemetryLevel': 'off',
  'update.mode': 'none',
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

/** Packages the extension, installs it into a fresh VS Code, and opens that on a copy of the examples. */
export async function launch({ settings = {}, scale = 1 } = {}) {
  const [prefix, executablePath] = [tool('CODE_SERVER'), tool('CHROMIUM')];
  const home = mkdtempSync(path.join(tmpdir(), 'misnomer-editor-'));
  const [folder, user] = ['my examples', 'user'].map((name) => path.join(home, name));
  cpSync(path.join(ROOT, 'media', 'examples'), folder, { recursive: true });
  mkdirSync(path.join(user, 'User'), { recursive: true });
  writeFileSync(path.join(user, 'User', 'settings.json'), JSON.stringify({ ...SETTINGS, ...settings }));
  const packaged = execFileSync(process.execPath, [path.join(ROOT, 'scripts', 'package.mjs'), '--out', home], {
    encoding: 'utf8',
  });
  const vsix = /^.*\.vsix/m.exec(packaged)![0];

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

  const serving = ['--bind-addr=127.0.0.1:0', '--auth=none', '--disable-workspace-trust', '--disable-proxy'];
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
  const page = await browser.newPage({ viewport: { width: 1280, height: 860 }, deviceScaleFactor: scale });
  page.setDefaultTimeout(60_000);
  await page.goto(`${address}?folder=${encodeURIComponent(folder)}`);
  await page.getByRole('treeitem', { name: 'Statistics.java' }).waitFor();
  const close = () => browser.close().finally(stop);
  return { workbench: new Workbench(page), home, folder, vsix, close };
}
