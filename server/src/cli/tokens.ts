import path from 'node:path';
import type { Command } from 'commander';
import { openInput, unitsOf } from '../datasets/input';
import { Outputs } from '../datasets/output';
import { ownFile } from '../datasets/own-files';
import { formatTokenCounts } from '../datasets/token-counts';
import type { TokenStatistics } from '../engine/attacks/vocabulary';
import { InputError } from '../engine/errors';
import type { LanguageId } from '../engine/languages/language';
import { FREQUENCIES } from '../host/model-files';
import { writableFileIn } from '../host/model-paths';
import { DEFAULT_MODELS, findModel, type ModelFolder } from '../host/models';
import { runBatch } from './batch';
import { countCorpus, tokensOfModel } from './name-options';
import { addInputOptions, INPUT_HELP, type InputOptions, languageOption, threadsOption } from './options';
import { pathsOf, planOutputs } from './outputs';
import { svgFile } from './report/chart';
import { tokenPlots } from './report/token-plots';
import { Skips } from './skips';
import { print, say } from './terminal';

interface Options extends InputOptions {
  model?: string;
  language?: LanguageId;
  plot?: string;
  write?: boolean;
  threads: number;
}

const EXAMPLES = `
Examples:
  misnomer tokens --model java-names --plot figures/ > tokens.tsv
  misnomer tokens src/ > counts.tsv
  misnomer tokens train.jsonl --model my-model/ --write > tokens.tsv`;

export function register(program: Command): void {
  addInputOptions(program.command('tokens'))
    .description("print a model's words with their frequency, norm and drift, or count the words of source code")
    .argument('[input]', `${INPUT_HELP}, to count`)
    .option('--model <name|folder>', `a bundled model or a folder (default: ${DEFAULT_MODELS.java})`)
    .option('--plot <folder>', "also draw the model's norm and drift against frequency, as norm.svg and drift.svg")
    .option('--write', "with an input and a Hugging Face model: store the counts in the model's folder")
    .addOption(languageOption())
    .addOption(threadsOption())
    .addHelpText('after', EXAMPLES)
    .action(tokens);
}

async function tokens(input: string | undefined, options: Options): Promise<void> {
  const { model, language, plot, write, threads } = options;
  if (write && (input === undefined || model === undefined))
    throw new InputError('--write needs an input and --model.');
  if (input !== undefined && model === undefined) {
    if (plot) throw new InputError("--plot draws a model's embeddings, so it needs --model.");
    return print(
      formatTokenCounts(
        await countCorpus(await openInput(input, { ...options, labelColumn: false }), threads, language),
      ),
    );
  }
  const folder = findModel(model ?? DEFAULT_MODELS[language ?? 'java']);
  const statistics = { ...(await tokensOfModel(folder)) };
  if (input !== undefined) statistics.frequencies = await countPieces(folder, statistics.tokens.length, input, options);
  if (plot !== undefined) await writePlots(plot, folder.manifest.name, statistics);
  await print(formatTokenCounts(statistics));
}

async function countPieces(model: ModelFolder, size: number, given: string, options: Options): Promise<number[]> {
  const input = await openInput(given, { ...options, labelColumn: false });
  const file = options.write ? writableFileIn(model.path, FREQUENCIES) : undefined;
  const outputs = new Outputs({ inputs: pathsOf(input), derived: file ? [ownFile(file, 'frequencies')] : [] });
  const frequencies = new Array<number>(size).fill(0);
  const run = { threads: options.threads, skips: new Skips() };
  const units = unitsOf(input, options.language ?? model.manifest.language ?? input.languages[0]!);
  for await (const results of runBatch(units, (tasks, chunk) => tasks.countPieces(model.path, chunk), run)) {
    for (const counts of results) for (const [id, count] of counts) frequencies[id]! += count;
  }
  run.skips.report(Number(frequencies.some(Boolean)));
  if (file) {
    await outputs.write(file, `${JSON.stringify({ formatVersion: 1, frequencies })}\n`);
    say(`Wrote ${file}.`);
  }
  return frequencies;
}

async function writePlots(folder: string, model: string, statistics: TokenStatistics): Promise<void> {
  const plots = tokenPlots(statistics, model);
  if (plots.length === 0) throw new InputError(`${model} has no token frequencies to plot against.`);
  const files = new Map(plots.map(({ measure, plot }) => [path.join(folder, `${measure}.svg`), plot]));
  const outputs = planOutputs({}, [], { derived: [...files.keys()].map((file) => ownFile(file, 'plot')) });
  for (const [file, plot] of files) {
    await outputs.write(file, svgFile(plot));
    say(`Wrote ${file}.`);
  }
}
