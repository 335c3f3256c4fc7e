// Opens the examples in the VS Code that is installed, with this checkout as an extension. Without one, attacks them here.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

const root = path.join(import.meta.dirname, '..');
const node = (file, args, options) =>
  execFileSync(process.execPath, [path.join(root, file), ...args], { encoding: 'utf8', ...options });

node('scripts/build.mjs', []);
const work = mkdtempSync(path.join(tmpdir(), 'misnomer-'));
const examples = path.join(work, 'examples');
cpSync(path.join(root, 'media', 'examples'), examples, { recursive: true });

const folders = [
  ...process.env.PATH.split(path.delimiter),
  '/Applications/Visual Studio Code.app/Contents/Resources/app/bin',
];
const windows = process.platform === 'win32';
const editor = ['code', 'code-insiders', 'codium']
  .flatMap((name) => folders.map((folder) => path.join(folder, windows ? `${name}.cmd` : name)))
  .find(existsSync);
const words = [editor, `--extensionDevelopmentPath=${root}`, examples, path.join(examples, 'Statistics.java')];
// Windows runs a .cmd file only through its shell.
const open = () =>
  windows ? spawnSync(words.map((word) => `"${word}"`).join(' '), { shell: true }) : spawnSync(editor, words.slice(1));

if (editor && open().status === 0) console.log(`Opened ${examples} in VS Code.`);
else {
  console.log('No VS Code was found, so here is an attack on media/examples/Statistics.java:\n');
  node('dist/cli.js', ['attack', 'examples/Statistics.java', '--method', 'search', '--out', 'attack'], { cwd: work });
  for (const line of readFileSync(path.join(work, 'attack', 'results.jsonl'), 'utf8')
    .trim()
    .split('\n')) {
    const { name, description, before, after } = JSON.parse(line);
    const said = ({ label, score }) => `${label} ${score.toFixed(2)}`;
    console.log(`  ${name}: ${description}\n    ${said(before)} → ${said(after)}\n`);
  }
  console.log(`The report is ${path.join(work, 'attack', 'report.html')}\nThe extension, to install in VS Code:`);
  node('scripts/package.mjs', [], { stdio: ['ignore', 'inherit', 'inherit'] });
}
