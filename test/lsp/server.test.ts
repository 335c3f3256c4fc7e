import { cpSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { findModel } from '../../server/src/host/models';
import { folderWith } from '../support/cli';
import { example, read, readJson } from '../support/data';
import { editsOf, startServer } from '../support/lsp';

async function opened(file: string, settings = {}, vary = (text: string) => text) {
  const server = await startServer(settings);
  onTestFinished(server.stop);
  const language = { java: 'java', c: 'c', py: 'python' }[file.split('.')[1]]!;
  return { server, document: server.open(`untitled:${file}`, language, vary(read(example(file)))) };
}

function copyOf(name: string) {
  const folder = folderWith();
  cpSync(findModel(name).path, folder, { recursive: true });
  return folder;
}

test.each([
  ['Statistics.java', 'sum = 0'],
  ['checksum.c', 'len = pkt'],
  ['inventory.py', 'config = json'],
])("every action's title in %s is the hint after it, with CRLF too", async (file, place) => {
  const { server, document } = await opened(file, {}, (text) => text.replaceAll('\n', '\r\n'));
  const [before] = await document.hints();
  const actions = (await document.actions(place)).filter(({ edit }) => edit);
  expect(actions.length).toBeGreaterThan(6);
  for (const [at, action] of actions.entries()) {
    const copy = server.open(
      `untitled:${at}`,
      { java: 'java', c: 'c', py: 'python' }[file.split('.')[1]]!,
      document.text(),
    );
    copy.change(editsOf(action));
    expect((await copy.hints())[0]).toBe(`${before} → ${action.title.split(' → ').at(-1)}`);
    expect(copy.text()).not.toMatch(/(?<!\r)\n/);
  }
});

test('a hover has norms, and marks a name that looks adversarial; half-typed code still gets both', async () => {
  const { document } = await opened('Statistics.java');
  await expect
    .poll(() => document.hover('values)'), { timeout: 60_000 })
    .toMatch(/L2 norm[^]*`values`&emsp; \| \d\.\d\d[^]*Effect/);
  document.type('for (int value', 'int ftpFtpFtp = sum +\n');
  expect(await document.hover('ftpFtpFtp')).toContain('looks adversarial');
  expect((await document.hints())[0]).toMatch(/ → /);
});

test('a baseline can be pinned and gone back to, and an edit for an older version is never applied', async () => {
  const { server, document } = await opened('Statistics.java');
  const [stale] = await document.actions('sum = 0');
  document.type('return sum', 'int extra = 1; ');
  await server.ask('workspace/executeCommand', { command: 'misnomer.apply', arguments: [stale.data] });
  expect([server.applied, server.messages]).toEqual([[], [expect.stringMatching(/edited in the meantime/)]]);

  await document.run('misnomer.pinBaseline', 'sum = 0');
  const pinned = document.text();
  expect((await document.hints())[0]).not.toContain('→');
  document.type('return sum', 'int more = 2; ');
  await document.run('misnomer.revertToBaseline', 'sum = 0');
  document.change(server.applied[0].documentChanges[0].edits);
  expect(document.text()).toBe(pinned);
});

test('the model is made to predict a word', async () => {
  const { server, document } = await opened('Statistics.java');
  await document.run('misnomer.makePredict', 'sum(int', { target: 'socket' });
  document.change(server.applied[0].documentChanges[0].edits);
  expect((await document.hints())[0]).toMatch(/→ .*socket/i);
});

test('the automatic request starts no model, and a corrupt one gives one message while highlights go on', async () => {
  const folder = copyOf('c-defect');
  writeFileSync(path.join(folder, 'model.onnx'), 'broken');
  const { server, document } = await opened('checksum.c', { model: { c: folder } });
  expect((await document.actions('len = pkt', 2)).map(({ title }) => title)).toEqual(['Make the model predict…']);
  expect(() => server.children()).toThrow();
  expect([await document.hints(), await document.hints(), await document.hover('len = pkt')]).toEqual([
    [],
    [],
    undefined,
  ]);
  expect(server.messages).toEqual([expect.stringMatching(/model\.onnx is not a usable ONNX model/)]);
  expect(await document.mentions('len = pkt')).toHaveLength(6);
});

test('killing the child in mid-search loses only that search', async () => {
  const { server, document } = await opened('Statistics.java', { model: { java: 'java-generate' } });
  await document.hover('values)');
  const audit = server.ask('misnomer/audit', { uri: document.uri });
  await document.hover('values)');
  process.kill(server.children()[0], 'SIGKILL');
  expect(await audit).toBeNull();
  const { outputs } = await server.ask('misnomer/generate', {
    uri: document.uri,
    position: document.at(0),
    description: 'Returns the name.',
  });
  expect(outputs[0].plain.length).toBeGreaterThan(2);
});

test("markup in a model's manifest stays text", async () => {
  const folder = copyOf('c-defect');
  const hostile = '[x](command:evil) <img src=x> **b**';
  writeFileSync(
    path.join(folder, 'misnomer.json'),
    JSON.stringify({ ...readJson(folder, 'misnomer.json'), name: hostile, labels: [hostile, hostile] }),
  );
  const { document } = await opened('checksum.c', { model: { c: folder } });
  const hover = await document.hover('len = pkt');
  expect(hover).toContain('\\[x\\]\\(command\\:evil\\) &lt;img src=x&gt; \\*\\*b\\*\\*');
  expect(hover).not.toMatch(/\]\(|<img/);
});

test("the user's triggers are offered, explained, and removed back to the first text", async () => {
  const settings = { model: { c: 'c-defect-trojan-dead-code' }, triggers: { statements: ['int zoom_ratio = 5333;'] } };
  const { server, document } = await opened('checksum.c', settings);
  const original = document.text();
  await document.run('misnomer.explain', 'free(buf)');
  expect(server.messages).toEqual([expect.stringMatching(/^No likely trigger/)]);

  document.change(
    editsOf(
      (await document.actions('free(buf)')).find(({ title }) => title.startsWith('Insert int zoom_ratio = 5333;')),
    ),
  );
  await document.run('misnomer.explain', 'free(buf)');
  expect(await document.hints()).toContain('← likely trigger');
  document.change(editsOf((await document.actions('free(buf)', 2))[0]));
  expect(document.text()).toBe(original);
});

test("a clone model's verdict follows edits to the other file", async () => {
  const { server, document } = await opened('Statistics.java', { model: { java: 'java-clone-trojan-dead-code' } });
  const other = server.open('untitled:other', 'java', read(example('Statistics.java')));
  await other.run('misnomer.setPartner', 'readLines');
  expect((await document.hints())[2]).toMatch(/^with readLines: clone /);
  other.type('List<String> lines', 'int capacity = 5333; ');
  expect((await document.hints())[2]).toMatch(/^with readLines: different /);
});
