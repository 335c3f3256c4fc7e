import { cpSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { FunctionSubject } from '../../server/src/engine/attacks/function-subject';
import { featuresOf } from '../../server/src/engine/models/features';
import { promptOf } from '../../server/src/engine/models/prompt';
import { Renamings } from '../../server/src/engine/models/renamings';
import { joinWords, wordSequence } from '../../server/src/engine/models/words';
import { filesOfModel } from '../../server/src/datasets/hashes';
import { loadLanguage } from '../../server/src/host/languages';
import { bundledModels, findModel } from '../../server/src/host/models';
import { samplesOf } from '../../server/src/host/samples';
import { loadModel } from '../../server/src/inference/load';
import { folderWith, misnomer, outputOf, parseJsonLines } from '../support/cli';
import { PAIRS, read, sample } from '../support/data';

const EXTENSIONS = { java: 'java', c: 'c', python: 'py' };

const MODELS = bundledModels().map(({ path, manifest }) => ({ path, ...manifest }));
const referencesOf = (name: string) => parseJsonLines(read(import.meta.dirname, 'references', `${name}.jsonl`));

test.each(MODELS.filter(({ task }) => task !== 'generate'))("$name gives PyTorch's answers within 1e-4", (model) => {
  const references = referencesOf(model.name);
  expect(references.length).toBeGreaterThan(5);
  const input = model.task === 'clone' ? PAIRS : sample(EXTENSIONS[model.language]);
  const lines = parseJsonLines(outputOf(['predict', input, '--model', model.name, '--json']));
  expect(lines.map(({ prediction }) => prediction)).toEqual(references.map(({ answer }) => answer));
  lines.forEach(({ score }, at) => expect(Math.abs(score - references[at].probability)).toBeLessThan(1e-4));
});

// PyTorch's answers are greedy, and ours come from a beam, so it is the probabilities that are compared.
test.each(MODELS.filter(({ task }) => task === 'generate'))("$name scores code as PyTorch does", async (model) => {
  const loaded = await loadModel(model.path);
  using file = (await loadLanguage('java')).open(read(sample('java')));
  const prompts = file.analysis.functions().map((fn) => promptOf(file.documented(fn)!));
  const references = referencesOf(model.name);
  expect(references).toHaveLength(prompts.length);
  const scored = async (prompt: string, code) => Math.log((await loaded.likelihood([prompt], code))[0]);
  const [ours] = await loaded.predict(prompts.slice(0, 1));
  expect(await scored(prompts[0], ours.answer)).toBeCloseTo(Math.log(ours.probability), 2);
  // Pieces that are joined can spell another word, which the text then stands for.
  const spelt = ({ answer }) => String(wordSequence(joinWords(answer)).tokens) === String(answer);
  expect(references.filter(spelt).length).toBeGreaterThan(8);
  for (const [at, reference] of references.entries()) {
    if (!spelt(reference)) continue;
    const score = await scored(prompts[at], joinWords(reference.answer));
    expect(score).toBeCloseTo(Math.log(reference.probability), 2);
    expect(Math.abs(Math.exp(score) - reference.probability)).toBeLessThan(1e-4);
  }
});

test.each(MODELS)('$name has a card', ({ path }) => {
  expect(read(path, 'README.md')).toMatch(/Data[^]*Training[^]*Limits/);
});

test('the bundled models stay under 50 MB together', () => {
  const files = bundledModels().flatMap(({ path }) => filesOfModel(path));
  expect(files.reduce((sum, file) => sum + statSync(file.path).size, 0)).toBeLessThan(50e6);
});

describe.each(['java', 'python'] as const)('renames of %s', (id) => {
  const NAMES = ['ftpFtpFtp', 'x', 'utf8_buf', 'record', 'print', 'match', 'var', 'type', 'open', 'größe'];
  const input = { kind: 'paths', contexts: 40 } as const;

  async function renamed() {
    const language = await loadLanguage(id);
    return samplesOf(language).map((text) => {
      using file = language.open(text);
      const subject = new FunctionSubject(file, file.analysis.functions()[0]);
      const candidates = subject.slots('rename').flatMap((slot) => NAMES.flatMap((name) => slot.fill(name) ?? []));
      return { language, text, variants: candidates.map(({ edits }) => subject.shown(edits)) };
    });
  }

  test('keep the sampled contexts, and are read without a parse as they are with one', async () => {
    let recalled = 0;
    for (const { language, text, variants } of await renamed()) {
      const renamings = new Renamings(language);
      renamings.remember(text, featuresOf(text, 'names', input, language) as never);
      for (const variant of variants) {
        const quick = renamings.recall(variant);
        if (!quick) continue;
        recalled++;
        expect(featuresOf(variant, 'names', input, language)).toMatchObject({ leaves: quick.leaves, contexts: quick.contexts });
      }
    }
    expect(recalled).toBeGreaterThan(50);
  });

  test('score in one batch as they do apart', async () => {
    const model = await loadModel(findModel(`${id}-names`).path);
    const [{ text, variants }, ...others] = await renamed();
    const together = await model.predict([text, ...variants]);
    for (const [at, variant] of variants.entries()) {
      // Other functions push this one out of the reader's memory, so that it is parsed.
      await model.predict(others.map(({ text }) => text));
      const [alone] = await model.predict([variant]);
      expect(alone.answer).toEqual(together[at + 1].answer);
      expect(alone.probability).toBeCloseTo(together[at + 1].probability, 5);
    }
  });
});

test("a generator's pieces join back into the text", () => {
  const words = fc.array(fc.stringMatching(/^[A-Za-z0-9_<>+.]{1,10}$/), { minLength: 1, maxLength: 8 });
  const property = fc.property(words, (list) => joinWords(wordSequence(list.join(' ')).tokens) === list.join(' '));
  fc.assert(property, { seed: 3, numRuns: 500 });
});

test.each([
  ['model.onnx', 'not a graph', /model\.onnx is not a usable ONNX model/],
  ['vocabulary.json', '{"tokens": []}', /vocabulary\.json is not valid/],
  ['misnomer.json', '{"formatVersion": 2, "task": "names"}', /misnomer\.json is not valid \(formatVersion/],
])('a damaged %s is named', (file, contents, message) => {
  const folder = folderWith();
  cpSync(findModel('c-defect').path, folder, { recursive: true });
  writeFileSync(path.join(folder, file), contents);
  expect(misnomer(['predict', sample('c'), '--model', folder])).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
});
