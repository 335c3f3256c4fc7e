import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { create, fromBinary } from '@bufbuild/protobuf';
import { GraphProtoSchema, ModelProtoSchema, TensorProtoSchema } from 'onnx-buf';
import { describe, expect, test } from 'vitest';
import { hashOfModel } from '../../server/src/datasets/hashes';
import { externalDataOf } from '../../server/src/host/external-data';
import { stampOfModel } from '../../server/src/host/model-contents';
import { innerName, writableFileIn } from '../../server/src/host/model-paths';
import { findModel } from '../../server/src/host/models';
import { copyOf } from '../lsp/opened';
import { folderWith, misnomer, outputOf, toJsonLines } from '../support/cli';
import { read, sample } from '../support/data';
import { bytesOf, moveOut, rowSaying, tinyGraph, tinyModel } from '../support/tiny-model';

const DATA = { 'd.jsonl': toJsonLines([rowSaying('high', 2)]) };
const refusal = (message: RegExp) => ({ status: 2, stdout: '', stderr: expect.stringMatching(message) });
const predict = (cwd: string, model = 'm') => misnomer(['predict', 'd.jsonl', '--model', model], { cwd });
const sha256 = (data: string | Uint8Array) => createHash('sha256').update(data).digest('hex');

/** The tiny model with its table in another file, whose bytes are `weights`. */
function withExternalData(location: string, graphName = 'model.onnx') {
  const graph = tinyGraph();
  const weights = moveOut(graph.graph!.initializer[0], location);
  return { files: tinyModel({ graph, graphName }), weights };
}

function link(target: string, file: string) {
  mkdirSync(path.dirname(file), { recursive: true });
  symlinkSync(path.relative(path.dirname(file), target), file);
}

/** Stores files as Hugging Face's cache does, and gives the snapshot. `shared` adds its store for all repositories. */
function cached(cwd: string, files: Record<string, string | Uint8Array>, shared = false) {
  const snapshot = path.join(cwd, 'hub', 'models--a--b', 'snapshots', 'abc');
  for (const [name, contents] of Object.entries(files)) {
    const hash = sha256(contents);
    const blob = path.join(snapshot, '..', '..', 'blobs', hash);
    const stored = shared ? path.join(cwd, 'hub', 'blobs', hash.slice(0, 2), hash) : blob;
    mkdirSync(path.dirname(stored), { recursive: true });
    writeFileSync(stored, contents, { mode: 0o444 });
    if (shared) link(stored, blob);
    link(blob, path.join(snapshot, name.replace(/^m\//, '')));
  }
  return snapshot;
}

describe('a path in a model folder', () => {
  test.each([
    '../x',
    'a/../../x',
    '/x',
    '..\\x',
    '\\\\host\\share\\x',
    'C:\\x',
    'C:x',
    '.. /x',
    'a/NUL.onnx',
    'x\0',
    '',
  ])('%j is refused on every system', (name) =>
    expect(() => innerName(name, 'misnomer.json')).toThrow(/not a path inside/),
  );

  test('may hold dots, and is given in its plainest form', () => {
    expect(innerName('./onnx//a..b.onnx', 'misnomer.json')).toBe('onnx/a..b.onnx');
  });

  test("can't make repair write outside its output", () => {
    const graph = bytesOf(tinyGraph());
    const cwd = folderWith({ ...tinyModel(), 'm/misnomer.json': '{"graph": "../notes"}', notes: graph });
    expect(misnomer(['repair', '--model', 'm', '--out', 'out'], { cwd })).toMatchObject(refusal(/names "\.\.\/notes"/));
    expect(readFileSync(path.join(cwd, 'notes')).equals(graph)).toBe(true);
  });

  test('is checked before a graph is run, or its embeddings are read', () => {
    const { files, weights } = withExternalData('../secret');
    const cwd = folderWith({ ...DATA, ...files, secret: weights });
    expect(predict(cwd)).toMatchObject(refusal(/names "\.\.\/secret"/));
    expect(misnomer(['tokens', '--model', 'm'], { cwd })).toMatchObject(refusal(/names "\.\.\/secret"/));
  });

  test('is found wherever a graph can hold a tensor', () => {
    const names: string[] = [];
    const tensor = () => {
      names.push(`data${names.length}`);
      return create(TensorProtoSchema, { externalData: [{ key: 'location', value: names.at(-1) }] });
    };
    const sparse = () => ({ values: tensor(), indices: tensor() });
    const inner = () => create(GraphProtoSchema, { initializer: [tensor()], sparseInitializer: [sparse()] });
    const attribute = () => [
      { t: tensor(), tensors: [tensor()], sparseTensor: sparse(), sparseTensors: [sparse()] },
      { g: inner(), graphs: [inner()] },
    ];
    const model = create(ModelProtoSchema, {
      // The first tensor is longer than a block of the reader.
      graph: { initializer: [{ rawData: new Uint8Array(100_000) }, tensor()], node: [{ attribute: attribute() }] },
      functions: [{ node: [{ attribute: attribute() }], attributeProto: attribute() }],
      trainingInfo: [{ algorithm: inner() }],
    });
    const found = externalDataOf(folderWith({ 'model.onnx': bytesOf(model) }), 'model.onnx');
    expect(found.map(({ name }) => name).sort()).toEqual(names.sort());
  });

  test.each([
    ['model.safetensors.index.json', { weight_map: { a: '../secret' } }],
    ['config.json', { transformers_weights: '/secret' }],
    ['tokenizer_config.json', { fast_tokenizer_files: ['../tokenizer.1.json'] }],
  ])("in a checkpoint's %s is refused before Python starts", (name, contents) => {
    const cwd = folderWith({ [`c/${name}`]: JSON.stringify(contents) });
    expect(misnomer(['import', 'c', '--python', 'none'], { cwd })).toMatchObject(refusal(/not a path inside/));
  });
});

describe('a link in a model folder', () => {
  test.each([false, true])("works in Hugging Face's cache, with external data (shared store: %s)", (shared) => {
    const { files, weights } = withExternalData('weights.bin', 'onnx/model.onnx');
    const cwd = folderWith(DATA);
    const snapshot = cached(cwd, { ...files, 'm/onnx/weights.bin': weights }, shared);
    expect(predict(cwd, snapshot)).toMatchObject({ stderr: '', stdout: expect.stringContaining('→ high') });
  });

  test("can't pass a file from elsewhere off as weights", () => {
    const { files, weights } = withExternalData('weights.bin');
    const cwd = folderWith({ ...files, secret: weights });
    link(path.join(cwd, 'secret'), path.join(cwd, 'm', 'weights.bin'));
    expect(misnomer(['tokens', '--model', 'm'], { cwd })).toMatchObject(
      refusal(/weights\.bin is a link that leads out/),
    );
  });

  test.each([
    ['repair', '--model', 'm'],
    ['import', 'm', '--python', 'none'],
  ])("can't make %s copy a file from elsewhere", (...args) => {
    const cwd = folderWith({ ...tinyModel(), secret: 'key' });
    link(path.join(cwd, 'secret'), path.join(cwd, 'm', 'chat_template.jinja'));
    expect(misnomer([...args, '--out', 'out'], { cwd })).toMatchObject(refusal(/jinja is a link that leads out/));
    expect(existsSync(path.join(cwd, 'out'))).toBe(false);
  });

  test('is never written through', () => {
    const cwd = folderWith({ secret: 'key' });
    const snapshot = cached(cwd, { 'misnomer.json': '{}' });
    writeFileSync(writableFileIn(snapshot, 'misnomer.json'), 'new');
    expect(read(snapshot, '..', '..', 'blobs', sha256('{}'))).toBe('{}');
    link(path.join(cwd, 'secret'), path.join(snapshot, 'frequencies.json'));
    expect(() => writableFileIn(snapshot, 'frequencies.json')).toThrow(/leads out/);
  });
});

describe("a model's hash", () => {
  test('is the one that release 0.1.0 stored, for a folder that it covered', async () => {
    const extras = { 'm/README.md': 'card', 'm/pytorch_model.bin': 'weights', 'm/onnx/other.onnx': 'unused' };
    const cwd = folderWith({ ...tinyModel(), ...extras, 'm/misnomer.json': '{"graph": "./model.onnx"}' });
    expect(await hashOfModel(path.join(cwd, 'm'))).toBe(
      '2429abe1b3171a1d3d087fb916c8eec439794802714bea0380fb577c76917507',
    );
  });

  test.each(['deep/encoder_model.onnx', 'deep/decoder_model.onnx', 'deep/.data/weights.bin'])(
    'and its stamp change with %s',
    async (name) => {
      const { files, weights } = withExternalData('.data/weights.bin', 'deep/decoder_model.onnx');
      const cwd = folderWith({
        ...files,
        'm/deep/encoder_model.onnx': bytesOf(tinyGraph()),
        'm/deep/.data/weights.bin': weights,
        'm/misnomer.json': '{"task": "summarize", "graph": "deep/encoder_model.onnx"}',
      });
      const folder = path.join(cwd, 'm');
      const [hash, stamp] = [await hashOfModel(folder), stampOfModel(findModel(folder))];
      writeFileSync(path.join(folder, name), 'changed');
      expect(await hashOfModel(folder)).not.toBe(hash);
      expect(stampOfModel(findModel(folder))).not.toBe(stamp);
    },
  );

  test('keeps merge from joining shards whose weights differ', () => {
    const { files, weights } = withExternalData('weights.bin');
    const cwd = folderWith({ ...DATA, ...files, 'm/weights.bin': weights });
    const attack = (shard: number) =>
      outputOf(['attack', 'd.jsonl', '--model', 'm', '--shard', `${shard}/2`, '--out', shard], { cwd });
    attack(1);
    writeFileSync(path.join(cwd, 'm', 'weights.bin'), weights.with(0, 1));
    attack(2);
    expect(misnomer(['merge', 1, 2, '--out', 'all'], { cwd })).toMatchObject(refusal(/differ in: model/));
  });
});

test('repair copies external data of any name out of the cache', () => {
  const original = copyOf('c-defect-trojan-rename');
  const graph = fromBinary(ModelProtoSchema, readFileSync(path.join(original, 'model.onnx')));
  const files: Record<string, string | Uint8Array> = {};
  for (const [at, tensor] of graph.graph!.initializer.filter(({ rawData }) => rawData.length > 10_000).entries()) {
    files[`data/${at}.bin`] = moveOut(tensor, `data/${at}.bin`);
  }
  for (const name of ['misnomer.json', 'vocabulary.json']) files[name] = read(original, name);
  const cwd = folderWith();
  outputOf(['repair', '--model', cached(cwd, { ...files, 'model.onnx': bytesOf(graph) }), '--out', 'out'], { cwd });
  expect(existsSync(path.join(cwd, 'out', 'data', '1.bin'))).toBe(true);
  expect(outputOf(['predict', sample('c'), '--model', 'out'], { cwd })).toMatch(/→ (safe|defective)/);
});
