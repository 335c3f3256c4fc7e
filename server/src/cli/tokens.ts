import path from 'node:path';
import type { Command } from 'commander';
import { Outputs } from '../datasets/output';
import { formatTokenCounts } from '../datasets/token-counts';
import type { TokenStatistics } from '../engine/attacks/vocabulary';
import { InputError } from '../engine/errors';
import type { LanguageId } from '../engine/languages/language';
import { DEFAULT_MODELS, findModel } from '../host/models';
import { countCorpus, tokensOfModel } from './name-options';
import { INPUT_HELP, languageOption, threadsOption } from './options';
import { svgFile } from './report/chart';
import { tokenPlots } from './report/token-plots';
import { print, say } from './terminal';

interface Options {
  model?: string;
  language?: LanguageId;
  plot?: string;
  threads: number;
}

const EXAMPLES = `
Examples:
  misnomer tokens --model java-names --plot figures/ > tokens.tsv
  misnomer tokens src/ > counts.tsv`;

export function register(program: Command): void {
  program
    .command('tokens')
    .description("print a model's words with their frequency, norm and drift, or count the words of source code")
    .argument('[input]', `${INPUT_HELP}, to count`)
    .option('--model <name|folder>', `a bundled model or a folder (default: ${DEFAULT_MODELS.java})`)
    .option('--plot <folder>', "also draw the model's norm and drift against frequency, as norm.svg and drift.svg")
    .addOption(languageOption())
    .addOption(threadsOption())
    .addHelpText('after', EXAMPLES)
    .action(tokens);
}

async function tokens(input: string | undefined, { model, language, plot, threads }: Options): Promise<void> {
  if (input !== undefined) {
    if (model ?? plot) throw new InputError('Give an input to count, or --model and --plot, but not both.');
    return print(formatTokenCounts(await countCorpus(input, threads, language)));
  }
  const folder = findModel(model ?? DEFAULT_MODELS[language ?? 'java']);
  const statistics = await tokensOfModel(folder);
  // Plots come first, because a reader such as `head` ends the command when it has had enough.
  if (plot !== undefined) await writePlots(plot, folder.manifest.name, statistics);
  await print(formatTokenCounts(statistics));
}

async function writePlots(folder: string, model: string, statistics: TokenStatistics): Promise<void> {
  const plots = tokenPlots(statistics, model);
  if (plots.length === 0) throw new InputError(`${model} has no token frequencies to plot against.`);
  for (const { measure, plot } of plots) {
    const file = path.join(folder, `${measure}.svg`);
    await new Outputs([]).write(file, svgFile(plot));
    say(`Wrote ${file}.`);
  }
}
