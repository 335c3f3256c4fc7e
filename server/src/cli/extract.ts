import { type Command, Option } from 'commander';
import { openInput, unitsOf } from '../datasets/input';
import type { LanguageId } from '../engine/languages/language';
import { type FeatureInput, type Task, TRAINED_TASKS } from '../engine/models/manifest';
import { runBatch } from './batch';
import {
  addInputOptions,
  INPUT_HELP,
  type InputOptions,
  labelsOption,
  languageOption,
  requireFit,
  usualTask,
  threadsOption,
  wholeNumber,
} from './options';
import { planOutputs } from './outputs';
import { Skips } from './skips';
import { counted, say } from './terminal';

interface Options extends InputOptions {
  labels?: string[];
  out: string;
  task?: Task;
  language?: LanguageId;
  features?: FeatureInput['kind'];
  contexts: number;
  window: number;
  threads: number;
}

const USUAL_FEATURES: Partial<Record<Task, FeatureInput['kind']>> = { names: 'paths', generate: 'words' };

export function register(program: Command): void {
  const command = program
    .command('extract')
    .description('write the tensors that training/ reads')
    .argument('<input>', INPUT_HELP)
    .requiredOption('--out <file>', 'where to write the tensors');
  addInputOptions(command)
    .addOption(labelsOption())
    .addOption(languageOption())
    .addOption(
      new Option(
        '--task <task>',
        'what to learn (default: by the data set, or defect for C and otherwise names)',
      ).choices(TRAINED_TASKS),
    )
    .addOption(
      new Option(
        '--features <kind>',
        'what the model reads (default: paths for names, words for generate, otherwise subtokens)',
      ).choices(['paths', 'subtokens', 'words']),
    )
    .option('--contexts <n>', 'paths to keep from one function', wholeNumber(1), 200)
    .option('--window <n>', 'subtokens or words to keep from one text', wholeNumber(1), 8192)
    .addOption(threadsOption())
    .action(run);
}

async function run(path: string, options: Options): Promise<void> {
  const source = await openInput(path, options);
  const { out, threads, contexts, window, labels = [], language = source.languages[0]! } = options;
  const { task = usualTask(source, language), features = USUAL_FEATURES[task] ?? 'subtokens' } = options;
  const input: FeatureInput = features === 'paths' ? { kind: features, contexts } : { kind: features, window };
  requireFit(source, [task], `A ${task} model`);
  const skips = new Skips();
  let examples = 0;

  await planOutputs(options, [source], { named: [out] }).write(out, pieces());
  say(`Wrote ${counted(examples, 'example')} to ${out}.`);

  async function* pieces(): AsyncGenerator<string | Uint8Array> {
    yield `${JSON.stringify({ formatVersion: 1, task, language, input })}\n`;
    const classifies = source.kind === 'dataset' && (task === 'defect' || task === 'clone');
    const units = unitsOf(classifies ? { ...source, labels } : source, language);
    const run = { threads, skips, chunkSize: 512 };
    for await (const blocks of runBatch(units, (tasks, chunk) => tasks.extract(chunk, task, input), run)) {
      for (const { arrays, ...header } of blocks) {
        examples += header.ids.length;
        const sizes = Object.fromEntries(Object.entries(arrays).map(([name, { length }]) => [name, length]));
        yield `${JSON.stringify({ ...header, sizes })}\n`;
        for (const array of Object.values(arrays))
          yield new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
      }
    }
    skips.report(examples);
  }
}
