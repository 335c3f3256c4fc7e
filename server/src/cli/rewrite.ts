import path from 'node:path';
import { type Command, Option } from 'commander';
import { fileUnits, type Input, openInput, type SourcePath } from '../datasets/input';
import { Outputs } from '../datasets/output';
import { readText } from '../datasets/text';
import type { Naming } from '../engine/attacks/names';
import { InputError } from '../engine/errors';
import { NEUTRAL_WORDS } from '../engine/transforms/neutral-words';
import { type Transform, TRANSFORMS } from '../engine/transforms/rewrite';
import { DEFAULT_MODELS, findModel } from '../host/models';
import { runBatch } from './batch';
import { addNameOptions, chooseNames, type NameOptions } from './name-options';
import { seedOption, threadsOption } from './options';
import { Skips } from './skips';
import { counted, printJson, Refused, say } from './terminal';
import { type Pair, verify } from './verify';

interface Options extends NameOptions {
  transform: Transform;
  out: string;
  seed: number;
  all?: boolean;
  model?: string;
  verify?: boolean;
  compilerArg?: string[];
  json?: boolean;
}

interface Verification {
  verified: number;
  unverified: { file: string; reason: string }[];
  failed: { file: string; reason: string }[];
}

export function register(program: Command): void {
  const command = program
    .command('rewrite')
    .description('transform every function that can safely take it, with no model, and write whole files')
    .argument('<inputs...>', 'source files or folders')
    .addOption(new Option('--transform <kind>', 'the edit').choices(TRANSFORMS).makeOptionMandatory())
    .requiredOption('--out <folder>', 'where the files go, under their own names')
    .addOption(seedOption())
    .option('--all', 'rename every variable, not one in each function')
    .option('--model <name|folder>', "take the names' words from this model (default: a neutral list)");
  addNameOptions(command)
    .option('--verify', 'compile each file before and after, with javac, $CC (or cc) or python3')
    .option('--compiler-arg <arg>', 'pass this to javac or cc; repeatable', (arg, args: string[] = []) => [
      ...args,
      arg,
    ])
    .addOption(threadsOption())
    .option('--json', 'print the counts as JSON')
    .addHelpText(
      'after',
      `
Examples:
  misnomer rewrite src/ --transform rename --model java-names --out augmented/
  misnomer rewrite lib/*.c --transform dead-code --out out/ --verify --compiler-arg=-Iinclude`,
    )
    .action(rewrite);
}

async function rewrite(paths: string[], options: Options): Promise<void> {
  const { transform, out, seed, threads, all = false } = options;
  if (all && transform !== 'rename') throw new InputError('--all goes only with --transform rename.');
  const inputs = paths.map(openInput);
  const dataset = inputs.find(({ kind }) => kind === 'dataset');
  if (dataset) throw new InputError(`${dataset.path} is a data set, and rewrite takes source files and folders.`);
  const sources = new Map(withDistinctNames(inputs).map((source) => [source.path, source]));
  const outputs = new Outputs(inputs);
  for (const { name } of sources.values()) outputs.check(path.join(out, name));

  const recipe = { transform, seed, all, naming: await namingOf(options, inputs[0]!) };
  const skips = new Skips();
  const counts = { files: 0, functions: 0, rewritten: 0, changes: 0 };
  const pairs: Pair[] = [];
  const units = fileUnits([...sources.values()]);
  for await (const files of runBatch(units, (tasks, chunk) => tasks.rewriteFiles(chunk, recipe), { threads, skips })) {
    for (const file of files) {
      const { name, language } = sources.get(file.path)!;
      await outputs.write(path.join(out, name), file.text);
      pairs.push({ language, original: path.resolve(file.path), rewritten: path.resolve(out, name) });
      counts.files++;
      for (const key of ['functions', 'rewritten', 'changes'] as const) counts[key] += file[key];
    }
  }
  skips.report(counts.files);
  const functions = `${counts.rewritten.toLocaleString('en')} of ${counted(counts.functions, 'function')}`;
  say(
    `Made ${counted(counts.changes, 'change')} in ${functions}, and wrote ${counted(counts.files, 'file')} to ${out}`,
  );

  const verification = options.verify ? await verifyAll(pairs, options, outputs) : undefined;
  if (options.json) await printJson({ ...counts, skipped: skips.count, ...verification });
  if (verification?.failed.length) {
    throw new Refused(
      `${counted(verification.failed.length, 'file')} failed to compile, and got the original text back.`,
    );
  }
}

/** Each file keeps its name within its input. If two would meet, all keep their paths from the folder that they share. */
function withDistinctNames(inputs: Input[]): SourcePath[] {
  const byPath = new Map(inputs.flatMap(({ sources }) => sources).map((source) => [path.resolve(source.path), source]));
  // Some file systems ignore case.
  const names = new Set([...byPath.values()].map(({ name }) => name.toLowerCase()));
  if (inputs.length === 1 || names.size === byPath.size) return [...byPath.values()];

  const files = [...byPath.keys()].map((file) => file.split(path.sep));
  let shared = 0;
  while (files.every((parts) => parts[shared] === files[0]![shared])) shared++;
  return [...byPath.values()].map((source, at) => ({
    ...source,
    name: files[at]!.slice(shared).join('/').replace(':/', '/'),
  }));
}

async function namingOf(options: Options, { languages }: Input): Promise<Naming> {
  const { strategy, model, vocabulary, top, corpus, counts, surrogate } = options;
  if ((model ?? vocabulary ?? top ?? corpus ?? counts ?? surrogate) === undefined)
    return { strategy, words: NEUTRAL_WORDS };
  const { words } = await chooseNames(options, findModel(model ?? DEFAULT_MODELS[languages[0]!]));
  return { strategy, words };
}

async function verifyAll(
  pairs: Pair[],
  { compilerArg = [], threads }: Options,
  outputs: Outputs,
): Promise<Verification> {
  const verdicts = await verify(pairs, compilerArg, threads);
  const result: Verification = { verified: 0, unverified: [], failed: [] };
  for (const pair of pairs) {
    const verdict = verdicts.get(pair)!;
    if (verdict.status === 'verified') {
      result.verified++;
      continue;
    }
    const file = path.relative('.', pair.original);
    result[verdict.status].push({ file, reason: verdict.reason });
    say(`${file} ${verdict.status === 'failed' ? 'no longer compiles' : 'could not be verified'}: ${verdict.reason}`);
    if (verdict.status === 'failed') await outputs.write(pair.rewritten, readText(pair.original));
  }
  say(`Verified ${result.verified} of ${counted(pairs.length, 'file')}.`);
  return result;
}
