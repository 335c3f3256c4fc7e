import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { type Command, Option } from 'commander';
import { type InputOptions, openInput } from '../datasets/input';
import { OutputFolder } from '../datasets/output-folder';
import { InputError } from '../engine/errors';
import { LANGUAGE_IDS, type LanguageId } from '../engine/languages/language';
import type { Overrides } from '../engine/models/manifest';
import type { Prediction, Question } from '../engine/models/model';
import { requireOwnCheckpoint } from '../host/checkpoint';
import { CONFIG } from '../host/hugging-face';
import { loadLanguage } from '../host/languages';
import { HEAD_GRAPH, isFile, MANIFEST } from '../host/model-files';
import { packageFile } from '../host/package';
import { samplesOf } from '../host/samples';
import { InferenceProcess } from '../inference/process';
import { drawSample } from './measure';
import { addInputOptions, INPUT_HELP, wholeNumber } from './options';
import { PYTHON_PROGRAM } from './programs';
import { print, printJson, Refused, table } from './terminal';

interface Options extends Pick<Overrides, 'task' | 'window' | 'whitespace' | 'prefix'>, InputOptions {
  out?: string;
  base?: string;
  language?: LanguageId;
  data?: string;
  quantize?: boolean;
  python: string;
  json?: boolean;
}

/** What the converter says that PyTorch makes of each question. */
interface Reference {
  question: Question;
  /** One list for each text that is encoded on its own. */
  ids: number[][];
  probabilities?: number[];
  text?: string;
}

const TOLERANCE = 1e-4;
const QUANTISED = 'model_quantized.onnx';
const AWKWARD = 'int größe(char *名前) {\n\t/* naïve 🙂 */  return  strlen("a <s> b");\n}\n';

const EXAMPLES = `
Examples:
  misnomer import checkpoint-best-acc/model.bin --base microsoft/codebert-base --out my-model
  misnomer import tuned/ --quantize --data valid.jsonl --out my-model`;

export function register(program: Command): void {
  addInputOptions(program.command('import'))
    .description('convert a PyTorch checkpoint to a model folder, and check that it answers as PyTorch does')
    .argument('<checkpoint>', "a Hugging Face folder or hub name, or a state dict of CodeXGLUE's or TrojanedCM's")
    .option('--out <folder>', "a new folder (default: the checkpoint's name, with -onnx)")
    .option('--base <name|folder>', 'for a state dict: the pretrained model whose configuration and tokenizer it uses')
    .addOption(
      new Option('--task <task>', '(default: by its head)').choices(['defect', 'clone', 'generate', 'summarize']),
    )
    .addOption(new Option('--language <language>', 'the one language that it reads').choices(LANGUAGE_IDS))
    .option(
      '--window <n>',
      "tokens that it reads (default: 128 for TrojanedCM's defect models, 400 for other state dicts, or else the model's own)",
      wholeNumber(8),
    )
    .addOption(new Option('--whitespace <how>', '(default: collapse for a state dict)').choices(['keep', 'collapse']))
    .option('--prefix <text>', 'put before every input, such as "defect: "')
    .option('--data <input>', `also check on a sample of this: ${INPUT_HELP}`)
    .option('--quantize', "store a classifier's weights in 8 bits, and count the predictions that change")
    .option('--python <program>', 'a Python with torch, transformers and onnx', process.env.PYTHON ?? PYTHON_PROGRAM)
    .option('--json', 'print the result of the check')
    .addHelpText('after', EXAMPLES)
    .action(convert);
}

async function convert(checkpoint: string, options: Options): Promise<void> {
  const {
    out = `${path.parse(path.resolve(checkpoint)).name}-onnx`,
    base,
    task,
    language,
    window,
    whitespace,
    prefix,
    quantize,
  } = options;
  requireOwnSources(checkpoint, base);
  using folder = new OutputFolder(out);
  const [request, answers] = ['request.json', 'reference.json'].map((name) => path.join(folder.path, '..', name)) as [
    string,
    string,
  ];
  const overrides = { task, language, window, whitespace, prefix };
  const job = { checkpoint, base, overrides, quantize, out: folder.path, answers, texts: await textsFor(options) };
  writeFileSync(request, JSON.stringify(job));
  await runConverter(options.python, request);

  const { references, maxLength } = JSON.parse(readFileSync(answers, 'utf8')) as {
    references: Reference[];
    maxLength: number;
  };
  // A generator is checked on the start of what it writes.
  const manifest = path.join(folder.path, MANIFEST);
  const written = readFileSync(manifest, 'utf8');
  writeFileSync(manifest, JSON.stringify({ ...JSON.parse(written), maxLength }));
  const predictions = await predict(folder.path, references);
  writeFileSync(manifest, written);
  const differences = references.flatMap(({ probabilities }, at) =>
    probabilities
      ? predictions[at]!.top.map(({ answer, probability }) => Math.abs(probability - probabilities[Number(answer)]!))
      : [],
  );
  const result = {
    inputs: references.length,
    sameIds: await countSameIds(folder.path, references),
    sameAnswers: references.filter(({ text }, at) => text === undefined || text === predictions[at]!.answer).length,
    largestDifference: Math.max(0, ...differences),
    changedByQuantizing: undefined as number | undefined,
  };
  const agrees =
    Math.min(result.sameIds, result.sameAnswers) === result.inputs && result.largestDifference <= TOLERANCE;
  if (agrees && quantize) {
    rmSync(path.join(folder.path, 'model.onnx'));
    const quantised = await predict(folder.path, references);
    result.changedByQuantizing = quantised.filter(({ answer }, at) => answer !== predictions[at]!.answer).length;
  }
  if (agrees) await folder.finish();

  const of = (count: number): string => `${count} of ${result.inputs} inputs`;
  const rows = [
    ['token ids', `the same as Python's on ${of(result.sameIds)}`],
    differences.length > 0
      ? ['probabilities', `within ${result.largestDifference.toExponential(1)} of PyTorch's`]
      : ['generated text', `the same as PyTorch's on ${of(result.sameAnswers)}`],
    ...(result.changedByQuantizing === undefined
      ? []
      : [[QUANTISED, `changes the prediction on ${of(result.changedByQuantizing)}`]]),
    ...(agrees ? [['model', `${out} (its ${MANIFEST} says how it reads text)`]] : []),
  ];
  await (options.json ? printJson({ ...result, agrees, out }) : print(table(rows)));
  if (!agrees) throw new Refused("The converted model doesn't answer as PyTorch does, so nothing was written.");
}

/** A hub name is no folder here, and so has nothing to check. */
function requireOwnSources(checkpoint: string, base: string | undefined): void {
  const given = path.resolve(checkpoint);
  if (!isFile(given)) requireOwnCheckpoint(given);
  // The folder around a file is read only if it has a configuration. Without one it may be anything, such as Downloads.
  else if (existsSync(path.join(path.dirname(given), CONFIG))) requireOwnCheckpoint(path.dirname(given), given);
  if (base !== undefined) requireOwnCheckpoint(path.resolve(base));
}

/** Ordinary functions, one that is longer than any window, and one in other scripts. */
async function textsFor({ language, data, ...options }: Options): Promise<string[]> {
  const samples = samplesOf(await loadLanguage(language ?? 'c'));
  const input = data === undefined ? undefined : await openInput(data, { ...options, labelColumn: false });
  const sampling = { sample: 200, seed: 0, threads: 1, withVariable: false };
  const lots = input ? (await drawSample(input, language ?? input.languages[0]!, sampling, 'defect')).lots : [];
  return [
    ...samples.slice(0, 8),
    samples.join('\n\n').repeat(2),
    AWKWARD,
    ...lots.map(({ texts }) => texts.text.replace(/\r\n?/g, '\n')),
  ];
}

async function runConverter(python: string, request: string): Promise<void> {
  // Run as a file, so that no module of the working folder, which may be a stranger's checkpoint, is imported.
  const child = spawn(python, [packageFile('training', 'pretrained', 'convert.py'), request], {
    stdio: ['ignore', 2, 2],
  });
  const [status] = (await once(child, 'close').catch(() => {
    throw new InputError(`${python} can't be run. Name a Python 3.10 or later with --python.`);
  })) as [number | null];
  if (status !== 0) throw new InputError('Nothing was written.');
}

async function predict(folder: string, references: Reference[]): Promise<Prediction[]> {
  using child = new InferenceProcess();
  return await child.call((tasks) =>
    tasks.predict(
      folder,
      references.map(({ question }) => question),
      Infinity,
    ),
  );
}

async function countSameIds(folder: string, references: Reference[]): Promise<number> {
  using child = new InferenceProcess();
  const apart = existsSync(path.join(folder, HEAD_GRAPH));
  let same = 0;
  for (const { question, ids } of references) {
    const ours = await child.call((tasks) => tasks.tokenIds(folder, apart ? [question].flat() : [question]));
    same += Number(JSON.stringify(ours) === JSON.stringify(ids));
  }
  return same;
}
