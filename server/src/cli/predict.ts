import type { Command } from 'commander';
import { openInput, unitsOf } from '../datasets/input';
import type { PredictionLine } from '../inference/tasks/predict';
import { chunkSizeFor, runBatch } from './batch';
import { addInputOptions, INPUT_HELP, type InputOptions, modelOption, modelsFor, threadsOption } from './options';
import { Skips } from './skips';
import { isReaderGone, plain, print, say } from './terminal';

interface Options extends InputOptions {
  model?: string;
  threads: number;
  json?: boolean;
}

export function register(program: Command): void {
  addInputOptions(program.command('predict'))
    .description("print a model's answer for each function or row")
    .argument('<input>', INPUT_HELP)
    .addOption(modelOption())
    .addOption(threadsOption())
    .option('--json', 'print JSON Lines of {id, prediction, label, score, probabilities, truncated}')
    .addHelpText('after', '\nExamples:\n  misnomer predict src/\n  misnomer predict test.jsonl --model c-defect --json')
    .action(predict);
}

async function predict(path: string, { model, threads, json, ...options }: Options): Promise<void> {
  const input = await openInput(path, options);
  const skips = new Skips();
  let done = 0;
  for (const { path: folder, language, manifest } of modelsFor(input, model)) {
    const units = unitsOf(input, language);
    const run = { threads, skips, chunkSize: chunkSizeFor(manifest), quiet: process.stdout.isTTY };
    for await (const lines of runBatch(units, (tasks, chunk) => tasks.predictUnits(folder, chunk), run)) {
      await print(lines.map((line) => `${json ? JSON.stringify(line) : describe(line)}\n`).join(''));
      if (isReaderGone()) return;
      done += lines.length;
    }
  }
  skips.report(done);
  if (done === 0) say(`${path} has no functions.`);
}

function describe({ id, name, label, score, truncated }: PredictionLine): string {
  const note = truncated ? "  (past the model's window in part)" : '';
  return plain(`${id}  ${name ?? ''}${name ? ' ' : ''}→ ${label} ${score.toFixed(2)}${note}`);
}
