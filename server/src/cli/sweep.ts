import type { Command } from 'commander';
import * as z from 'zod';
import { openInput, withLabelsOf } from '../datasets/input';
import { Outputs } from '../datasets/output';
import { bestSize, remainderOf, sweepSteps, SWEPT_SIZES } from '../engine/attacks/sweep';
import { vocabularySize } from '../engine/attacks/vocabulary';
import { InputError } from '../engine/errors';
import { MANIFEST, readOptionalJson } from '../host/model-files';
import { writableFileIn } from '../host/model-paths';
import { drawSample, measure } from './measure';
import { tokensOfModel } from './name-options';
import {
  addInputOptions,
  INPUT_HELP,
  type InputOptions,
  modelFor,
  modelOption,
  seedOption,
  threadsOption,
  wholeNumber,
} from './options';
import { pathsOf } from './outputs';
import { counted, print, printJson, say, table, withInterval } from './terminal';

interface Options extends InputOptions {
  model?: string;
  sizes: number[];
  sample: number;
  seed: number;
  threads: number;
  write?: boolean;
  json?: boolean;
}

export function register(program: Command): void {
  const sizes = (value: string): number[] => value.split(',').map(wholeNumber(1));
  addInputOptions(program.command('sweep'))
    .description("find the n at which STRATA's top-n vocabularies work best, on validation data")
    .argument('<input>', INPUT_HELP)
    .addOption(modelOption())
    .option('--sizes <n,n,…>', 'the values of n to try', sizes, SWEPT_SIZES)
    .option('--sample <n>', 'how many functions with a variable to draw', wholeNumber(1), 500)
    .addOption(seedOption())
    .addOption(threadsOption())
    .option('--write', "store the best values in the model's manifest, as the defaults of --top")
    .option('--json', 'print {model, examples, measure, curve, best}')
    .addHelpText('after', '\nExample:\n  misnomer sweep validation/ --model my-model/ --write')
    .action(sweep);
}

async function sweep(given: string, options: Options): Promise<void> {
  const input = await openInput(given, options);
  const model = modelFor(input, options.model);
  const { name, task } = model.manifest;
  const file = options.write ? writableFileIn(model.path, MANIFEST) : undefined;
  const outputs = new Outputs({ inputs: pathsOf(input), named: [file] });
  const steps = sweepSteps(await tokensOfModel(model), options.sizes, options.seed);
  const labelled = withLabelsOf(input, model.manifest);
  const { lots } = await drawSample(labelled, model.language, { ...options, withVariable: true }, task);
  const figures = await measure(
    model,
    lots,
    steps.map(({ recipe }) => recipe),
    options.threads,
  );

  const curve = steps.map(({ vocabulary, size }, index) => ({
    vocabulary,
    size,
    ...remainderOf(task, figures[index]!),
  }));
  const bestBy = (kind: string): number | undefined => bestSize(curve.filter(({ vocabulary }) => vocabulary === kind));
  const best = { norm: bestBy('norm'), frequency: bestBy('frequency') };
  if (best.norm === undefined) throw new InputError(`No function of ${given} could be attacked.`);

  const examples = figures[0]!.attempted;
  const title = task === 'names' ? 'F1' : 'not flipped';
  const rows = curve.map(({ vocabulary, size, rate, interval }) => [
    vocabulary,
    String(size),
    withInterval(rate, interval),
    best[vocabulary] === size ? 'best' : '',
  ]);
  if (options.json) await printJson({ model: name, seed: options.seed, examples, measure: title, curve, best });
  else await print(table([['top by', 'n', `${title}, of ${counted(examples, 'function')}`], ...rows]));

  if (file === undefined) return;
  // Read without the schema, which would drop the fields that it doesn't know.
  const manifest = readOptionalJson(model.path, MANIFEST, z.looseObject({})) ?? { formatVersion: 1 };
  const strata = { norm: best.norm, frequency: best.frequency ?? vocabularySize('frequency', model.manifest) };
  await outputs.write(file, `${JSON.stringify({ ...manifest, strata }, null, 2)}\n`);
  say(`Wrote the best values to ${file}.`);
}
