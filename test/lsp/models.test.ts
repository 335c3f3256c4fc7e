import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { findModel } from '../../server/src/host/models';
import { folderWith } from '../support/cli';
import { copyOf, opened, serve } from './opened';

test('the automatic request starts no model, and a corrupt one gives one message while highlights go on', async () => {
  const folder = copyOf('c-defect');
  writeFileSync(path.join(folder, 'model.onnx'), 'broken');
  const { server, document } = await opened('checksum.c', { settings: { model: { c: folder } } });
  const automatic = await document.actions('len = pkt', { triggerKind: 2 });
  expect(automatic.map(({ title }) => title)).toEqual(['Make the model predict…']);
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
  const { server, document } = await opened('Statistics.java', { settings: { model: { java: 'java-generate' } } });
  await document.hover('values)');
  const audit = server.ask('misnomer/audit', { uri: document.uri });
  await document.hover('values)');
  process.kill(server.children()[0], 'SIGKILL');
  expect(await audit).toBeNull();
  const cursor = { uri: document.uri, position: document.at(0) };
  const { outputs } = await server.ask('misnomer/generate', { ...cursor, description: 'Returns the name.' });
  expect(outputs[0].plain.length).toBeGreaterThan(2);
});

test('a folder is checked before it is added, and its onnx subfolder stands for it', async () => {
  const server = await serve();
  const [good, corrupt, empty] = [copyOf('c-defect'), copyOf('c-defect'), folderWith()];
  mkdirSync(path.join(good, 'onnx'));
  writeFileSync(path.join(corrupt, 'model.onnx'), 'broken');
  const check = (folder: string) => server.ask('misnomer/checkModel', { folder });
  expect(await check(path.join(good, 'onnx'))).toEqual({ id: good, name: 'c-defect', language: 'c' });
  expect((await check(corrupt)).problem).toContain('not a usable ONNX model');
  expect((await check(empty)).problem).toContain('has no config.json');
});

test('a listed folder that holds no model raises no error, and is there to be removed', async () => {
  const modelFolders = [folderWith()];
  const { server, document } = await opened('checksum.c', { settings: { modelFolders } });
  for (const c of ['c-defect-trojan-rename', 'c-defect']) {
    server.configure({ modelFolders, model: { c } });
    expect((await server.ask('misnomer/models', { uri: document.uri })).selected).toBe(c);
  }
  expect(server.messages).toEqual([]);
  expect(await server.ask('misnomer/ownModels')).toEqual([{ id: modelFolders[0], problem: expect.any(String) }]);
});

test("an audit's verdict and the hints last as long as the weights do", async () => {
  const folder = copyOf('c-defect-trojan-dead-code');
  const { server, document } = await opened('checksum.c', { settings: { model: { c: folder } } });
  const verdict = async () => (await server.ask('misnomer/models', { uri: document.uri })).audit?.verdict;
  await server.ask('misnomer/audit', { uri: document.uri });
  server.configure({ model: { c: 'c-defect' } });
  const clean = await document.hints();
  expect(await verdict()).toBeUndefined();
  server.configure({ model: { c: folder } });
  expect([await verdict(), await document.hints()]).toEqual(['backdoor', expect.not.arrayContaining(clean)]);

  cpSync(findModel('c-defect').path, folder, { recursive: true });
  expect([await verdict(), await document.hints()]).toEqual([undefined, clean]);
});
