import { existsSync } from 'node:fs';
import path from 'node:path';
import { type Command, Option } from 'commander';
import { requireNameFits } from '../datasets/formats';
import { type Input, openInput, openSecondInput, unitsOf } from '../datasets/input';
import { wasExcluded } from '../datasets/tree';
import { InputError } from '../engine/errors';
import type { LanguageId } from '../engine/languages/language';
import type { CollectedFunction } from '../inference/tasks/collect';
import { runBatch } from './batch';
import { addInputOptions, INPUT_HELP, type InputOptions, languageOption, threadsOption } from './options';
import { planOutputs } from './outputs';
import { Skips } from './skips';
import { counted, say } from './terminal';

interface Options extends InputOptions {
  out: string;
  described?: boolean;
  language?: LanguageId;
  threads: number;
}

export function register(program: Command): void {
  const exclude = new Option(
    '--exclude <inputs...>',
    'leave out the functions that occur here, such as in training data; what is no file or folder is a pattern, as in a .gitignore',
  );
  const command = program
    .command('collect')
    .description('gather the distinct functions of source trees into a data set')
    .argument('<inputs...>', INPUT_HELP)
    .requiredOption('--out <file>', 'where to write the rows, as JSON Lines of {idx, func}');
  addInputOptions(command, exclude)
    .option('--described', "take Java methods that have Javadoc, as {idx, nl, code} in CONCODE's layout")
    .addOption(languageOption())
    .addOption(threadsOption())
    .action(run);
}

async function run(paths: string[], options: Options): Promise<void> {
  requireNameFits(options.out, 'json-lines');
  const { inputs, exclusions } = await openAll(paths, options);
  const { out, threads, described = false, language = inputs[0]!.languages[0]! } = options;
  const skips = new Skips();
  const functionsOf = (input: Input): AsyncGenerator<CollectedFunction[]> =>
    runBatch(unitsOf(input, language), (tasks, chunk) => tasks.collect(chunk, described), {
      threads,
      skips,
      chunkSize: 512,
    });
  const excluded = new Set<string>();
  const kept = new Set<string>();
  const dropped = { excluded: 0, repeated: 0 };

  await planOutputs(options, [...inputs, ...exclusions], { named: [out] }).write(out, rows());
  say(
    `Wrote ${counted(kept.size, 'function')} to ${out}; left out ${dropped.repeated} repeated and ${dropped.excluded} excluded.`,
  );

  async function* rows(): AsyncGenerator<string> {
    for (const input of exclusions) {
      for await (const found of functionsOf(input)) for (const { fingerprint } of found) excluded.add(fingerprint);
    }
    for (const input of inputs) {
      const prefix = input.kind === 'file' ? '' : `${path.basename(path.resolve(input.path))}/`;
      for await (const found of functionsOf(input)) {
        yield found
          .map((fn) => (isNew(fn) ? `${JSON.stringify({ idx: prefix + fn.id, ...fieldsOf(fn) })}\n` : ''))
          .join('');
      }
    }
    skips.report(kept.size);
    if (kept.size === 0) throw new InputError('No function was found, so nothing was written.');
  }

  function isNew({ fingerprint }: CollectedFunction): boolean {
    const cause = excluded.has(fingerprint) ? 'excluded' : kept.has(fingerprint) ? 'repeated' : undefined;
    if (cause) dropped[cause]++;
    else kept.add(fingerprint);
    return !cause;
  }
}

async function openAll(paths: string[], options: Options): Promise<Record<'inputs' | 'exclusions', Input[]>> {
  const { exclude = [] } = options;
  const patterns = exclude.filter((value) => !existsSync(value));
  const inputs: Input[] = [];
  for (const given of paths) inputs.push(await openInput(given, { ...options, labelColumn: false, exclude: patterns }));
  // Taken for a pattern, a misspelt name of training data would let that data into a test set.
  const idle = patterns.find((it) => !inputs.some((input) => input.kind !== 'dataset' && wasExcluded(input, it)));
  if (idle !== undefined) {
    throw new InputError(`--exclude ${idle} is no file or folder, and as a pattern it matches nothing.`);
  }
  const exclusions: Input[] = [];
  for (const given of exclude.filter((value) => !patterns.includes(value))) {
    exclusions.push(await openSecondInput(given, { ...options, exclude: [] }));
  }
  return { inputs, exclusions };
}

function fieldsOf({ text, code }: CollectedFunction): object {
  return code === undefined ? { func: text } : { code, nl: text };
}
