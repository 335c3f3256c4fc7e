import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { folderWith } from '../support/cli';
import { example, read, readJson, sample } from '../support/data';
import { serve } from './opened';

test('a cancelled attack goes on where it stopped, or starts again if the settings have changed', async () => {
  const files = Object.fromEntries(Array.from({ length: 60 }, (_, at) => [`${at}.c`, read(sample('c'))]));
  const request = { folder: folderWith(files), out: folderWith(), language: 'c' };
  const [checkpoint, journal] = ['checkpoint.json', 'results.unfinished'].map((name) => path.join(request.out, name));
  const server = await serve();
  async function cancelled() {
    const size = () => statSync(journal, { throwIfNoEntry: false })?.size ?? 0;
    const [from, sizes] = [size(), []];
    const attack = server.ask('misnomer/attackFolder', request);
    await expect
      .poll(() => sizes.push(size()) && existsSync(checkpoint) && readJson(checkpoint).bytes > from, {
        timeout: 60_000,
        interval: 2,
      })
      .toBe(true);
    await server.ask('workspace/executeCommand', { command: 'misnomer.cancel' });
    expect(await attack).toBeNull();
    return Math.min(...sizes);
  }
  await cancelled();
  const { bytes } = readJson(checkpoint);
  expect(bytes).toBeGreaterThan(0);
  expect(await cancelled()).toBeGreaterThanOrEqual(bytes);
  expect(server.messages[0]).toMatch(/again to go on from there/);

  server.configure({ strata: { strategy: 'single' } });
  const run = await server.ask('misnomer/attackFolder', request);
  expect([run.attempted + run.skipped, existsSync(checkpoint)]).toEqual([
    readJson(request.out, 'summary.json').examples,
    false,
  ]);
  expect(await server.ask('misnomer/folderRun', { out: request.out })).toEqual(run);
});

test('a result leads to its function after the file has changed', async () => {
  const text = read(example('Statistics.java'));
  const folder = folderWith({ 'Statistics.java': text });
  const server = await serve();
  const { results } = await server.ask('misnomer/attackFolder', { folder, out: folderWith(), language: 'java' });
  const document = server.open(results[0].uri, 'java', text);
  expect(results[0].uri).toBe(pathToFileURL(path.join(folder, 'Statistics.java')).href);
  document.paste('static int sum', 'int indexOf() { return 0; }\n\n\n\n\n\n\n\n');
  document.type('(String[] items', 'Item');
  document.splice(document.text().indexOf('static List'), document.text().indexOf('static boolean'), '');
  const found = await Promise.all(results.map(async (result) => (await server.ask('misnomer/locate', result))?.start));
  expect(found).toEqual([document.at('sum('), document.at('indexOfItem'), undefined, document.at('contains(')]);
});

test('it says so each time that the model is missing', async () => {
  const server = await serve({ model: { c: 'gone' } });
  const request = { folder: folderWith(), out: folderWith(), language: 'c' };
  for (const time of [1, 2]) {
    expect(await server.ask('misnomer/attackFolder', request)).toBeNull();
    expect(server.messages.filter((message) => /can't attack .*No model is named "gone"/.test(message))).toHaveLength(
      time,
    );
  }
});
