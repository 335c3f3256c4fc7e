/**
 * Times the language server as an editor uses it. Without files, it makes a small and a large one from the samples.
 *
 *     npm run bench -- [--model MODEL] [--rounds N] [FILE…]
 */
import path from 'node:path';
import { parseArgs } from 'node:util';
import { quantile } from 'd3-array';
import { CancellationTokenSource } from 'vscode-languageserver-protocol';
import { languageOfPath } from '../../server/src/engine/languages/catalogue';
import { loadLanguage } from '../../server/src/host/languages';
import { read, sample } from '../support/data';
import { startServer } from '../support/lsp';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { model: { type: 'string', default: '' }, rounds: { type: 'string', default: '60' } },
});
const ROUNDS = Number(values.rounds);

function filesToTime() {
  if (positionals.length > 0) return positionals.map((file) => ({ name: path.basename(file), text: read(file) }));
  return ['java', 'c'].flatMap((extension) =>
    [1, 40].map((copies) => ({
      name: `samples x${copies}.${extension}`,
      text: Array.from({ length: copies }, (_, copy) =>
        read(sample(extension)).replace(/^( {4}|static )(\S+ \*?\w+)\(/gm, `$1$2${copy}(`),
      ).join('\n'),
    })),
  );
}

async function timed(times: number[], work: () => Promise<unknown>) {
  const start = performance.now();
  await work();
  times.push(performance.now() - start);
}

async function main() {
  const rows = [];
  for (const { name, text } of filesToTime()) {
    const id = languageOfPath(name)!;
    using file = (await loadLanguage(id)).open(text);
    const sites = file.analysis
      .functions()
      .filter(({ kind }) => kind === 'function')
      .flatMap((fn) => {
        const [variable, point] = [
          file.analysis.variables(fn).find(({ refusal }) => !refusal),
          file.analysis.insertionPoints(fn).at(-1),
        ];
        return variable && point ? { name: variable.declaration.start, point: point.offset, start: fn.start } : [];
      });
    const server = await startServer({ model: { [id]: values.model } });
    const document = server.open(`untitled:${name}`, id, text);
    await document.actions(sites[0].name);
    const times = { hover: [], 'edit to hint': [], 'code actions': [], 'hover, searching': [], cancel: [] };
    for (let round = 0; round < ROUNDS; round++) {
      const site = sites[Math.floor((round * sites.length) / ROUNDS)];
      const { line } = document.at(site.start);
      const view = { start: { line: Math.max(0, line - 10), character: 0 }, end: { line: line + 40, character: 0 } };
      const cursor = { uri: document.uri, position: document.at(site.name) };
      await document.hints(view);
      // New text each round, so that no answer comes from a cache.
      const typed = `int unused = ${round}; `.replace(
        'unused',
        `spare${String.fromCharCode(65 + (round % 26), 97 + round / 26)}`,
      );
      await timed(times['edit to hint'], () => (document.paste(site.point, typed), document.hints(view)));
      // The extension asks for these whenever the cursor comes to rest.
      await server.ask('misnomer/effects', cursor);
      await timed(times.hover, () => document.hover(site.name));
      await timed(times['code actions'], () => document.actions(site.name));
      const search = server.ask('misnomer/suggest', cursor);
      await new Promise((resolve) => setTimeout(resolve, 3));
      await timed(times['hover, searching'], () => document.hover(site.name));
      await search;
      document.paste(site.point, typed.replace('spare', 'other'));
      await document.hints(view);
      const source = new CancellationTokenSource();
      const cancelled = server.ask('misnomer/suggest', cursor, source.token);
      await new Promise((resolve) => setTimeout(resolve, 5));
      await timed(times.cancel, () => (source.cancel(), cancelled));
      document.change([
        { range: { start: document.at(site.point), end: document.at(site.point + 2 * typed.length) }, newText: '' },
      ]);
    }
    await server.stop();
    const figures = Object.entries(times).map(([what, list]) => [
      what,
      [0.5, 0.95].map((p) => quantile(list, p)!.toFixed(1)).join(' / '),
    ]);
    rows.push({ file: name, lines: text.split('\n').length, ...Object.fromEntries(figures) });
  }
  console.log('Milliseconds, p50 / p95');
  console.table(rows);
}

void main();
