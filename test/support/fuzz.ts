import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { openInput, unitsOf } from '../../server/src/datasets/input';
import { isInputError } from '../../server/src/engine/errors';
import { featuresOf } from '../../server/src/engine/models/features';
import { Random } from '../../server/src/engine/random';
import { rewrite, TRANSFORMS } from '../../server/src/engine/transforms/rewrite';
import { loadLanguage } from '../../server/src/host/languages';
import { findModel } from '../../server/src/host/models';
import { samplesOf } from '../../server/src/host/samples';
import { loadModel } from '../../server/src/inference/load';
import { evaluateUnits } from '../../server/src/inference/tasks/evaluate';
import { CASES } from './cases';
import { devignRows, PAIRS, read } from './data';

const SPLINTERS = [
  '(',
  ')',
  '{',
  '}',
  '"',
  "'",
  '/*',
  '\\\n',
  '\n#if A\n',
  '\n#define x ',
  ';',
  ':',
  ',',
  '<',
  '->',
  '\r',
  '\t',
  '🙂',
  '\\u00',
  '-1',
  'null',
  '[',
  '1e99',
  ' case ',
  ' class ',
  ' lambda ',
];

function mutated(text: string, random: Random): string {
  for (let changes = 1 + random.below(3); changes > 0; changes--) {
    const [at, from] = [random.below(text.length + 1), random.below(text.length + 1)];
    const added = random.pick(['', random.pick(SPLINTERS), text.slice(from, from + random.below(40))]);
    text = text.slice(0, at) + added + text.slice(at + random.pick([0, 1, random.below(30)]));
  }
  return text;
}

/** Gives the inputs that met anything but an answer or a clear refusal, and how long the slowest took. */
async function tried(count: number, attempt: (random: Random, note: (input: string) => string) => Promise<unknown>) {
  const faults: { input: string; error: string }[] = [];
  let slowest = 0;
  for (let run = 0; run < count; run++) {
    let input = '';
    const start = performance.now();
    await attempt(new Random('fuzz', run), (text) => (input = text)).catch((error) => {
      if (!isInputError(error)) faults.push({ input, error: error.stack });
    });
    slowest = Math.max(slowest, performance.now() - start);
  }
  return { faults, slowest };
}

export async function fuzzSources(count: number) {
  const languages = await Promise.all((['java', 'c', 'python'] as const).map(loadLanguage));
  const seeds = languages.map((language) => ({
    language,
    small: samplesOf(language),
    large: CASES.filter((it) => it.language === language.id).map(({ text }) => text),
  }));
  return tried(count, async (random, note) => {
    const { language, small, large } = random.pick(seeds);
    const text = note(mutated(random.pick(random.below(8) === 0 ? large : small), random));
    using file = language.open(text);
    rewrite(file, {
      transform: random.pick(TRANSFORMS),
      seed: 0,
      all: false,
      naming: { strategy: 'single', words: ['value', 'x'] },
    });
    if (language.rules.outline && random.below(4) === 0)
      featuresOf(text, 'names', { kind: 'paths', contexts: 50 }, language);
  });
}

export async function fuzzFiles(count: number) {
  const work = mkdtempSync(path.join(tmpdir(), 'fuzz-'));
  const data = [
    [
      'c-defect',
      'rows.jsonl',
      devignRows(2)
        .map((row) => JSON.stringify(row))
        .join('\n'),
    ],
    ['java-clone', 'pairs.txt', read(PAIRS).slice(0, 30)],
    ['java-generate', 'rows.json', '{"nl": "gets it .", "code": "int function ( ) { return 0 ; }"}\n'],
  ];
  cpSync(path.join(PAIRS, '..', 'data.jsonl'), path.join(work, 'data.jsonl'));
  const result = await tried(count, async (random, note) => {
    const [name, file, rows] = random.pick(data);
    const { path: folder, manifest } = findModel(name);
    if (random.below(2) === 0) {
      const copy = mkdtempSync(path.join(work, 'model-'));
      cpSync(folder, copy, { recursive: true });
      writeFileSync(
        path.join(copy, 'misnomer.json'),
        note(mutated(readFileSync(path.join(folder, 'misnomer.json'), 'utf8'), random)),
      );
      const use = async () =>
        (await loadModel(copy))
          .predict(['int f(int a) { return a; }'])
          .then(async () => (await loadModel(copy)).tokenTable());
      return use().finally(() => rmSync(copy, { recursive: true }));
    }
    writeFileSync(path.join(work, file), note(mutated(rows, random)));
    for await (const unit of unitsOf(await openInput(path.join(work, file)), manifest.language!))
      await evaluateUnits(folder, [unit]);
  });
  rmSync(work, { recursive: true });
  return result;
}
