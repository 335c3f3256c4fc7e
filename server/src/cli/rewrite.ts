import path from 'node:path';
import { type Command, Option } from 'commander';
import { copyOf, type RowChange } from '../datasets/copy';
import { foldersAbove, placeOf, statsOf } from '../datasets/file-identity';
import {
  type Dataset,
  fileUnits,
  type Input,
  openInput,
  rowUnits,
  type SourcePath,
  unreadableOf,
} from '../datasets/input';
import { Ledger } from '../datasets/ledger';
import type { Outputs } from '../datasets/output';
import { readText } from '../datasets/text';
import type { Unit } from '../datasets/units';
import type { Naming } from '../engine/attacks/names';
import { InputError } from '../engine/errors';
import { LANGUAGES } from '../engine/languages/catalogue';
import { LANGUAGE_IDS, type LanguageId } from '../engine/languages/language';
import { NEUTRAL_WORDS } from '../engine/transforms/neutral-words';
import { type Transform, TRANSFORMS } from '../engine/transforms/rewrite';
import { DEFAULT_MODELS, findModel } from '../host/models';
import type { RewrittenUnit } from '../inference/tasks/rewrite';
import { runBatch } from './batch';
import { lockFolder } from './lock';
import { addNameOptions, chooseNames, type NameOptions } from './name-options';
import { addInputOptions, type InputOptions, seedOption, threadsOption } from './options';
import { planOutputs } from './outputs';
import { Skips } from './skips';
import { counted, printJson, Refused, say } from './terminal';
import { type Pair, verify } from './verify';

interface Options extends NameOptions, InputOptions {
  transform: Transform;
  out: string;
  seed: number;
  all?: boolean;
  model?: string;
  language?: LanguageId;
  verify?: boolean;
  compilerArg?: string[];
  json?: boolean;
}

/** Something to write under `--out`, as `name`. */
type Target = SourcePath | (Dataset & { name: string; language: LanguageId });

interface Verification {
  verified: number;
  unverified: { file: string; reason: string }[];
  failed: { file: string; reason: string }[];
}

export function register(program: Command): void {
  const command = program
    .command('rewrite')
    .description('transform every function that can safely take it, with no model, and write whole files')
    .argument('<inputs...>', 'source files, folders, or data sets, which keep their format')
    .addOption(new Option('--transform <kind>', 'the edit').choices(TRANSFORMS).makeOptionMandatory())
    .requiredOption('--out <folder>', 'where the files go, under their own names')
    .addOption(seedOption())
    .addOption(
      new Option(
        '--language <language>',
        "read only this language (default for a data set: the model's, or C)",
      ).choices(LANGUAGE_IDS),
    )
    .option('--all', 'rename every variable, not one in each function')
    .option('--model <name|folder>', "take the names' words from this model (default: a neutral list)");
  addInputOptions(command);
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
  misnomer rewrite train.jsonl --transform rename --model java-names --out augmented/
  misnomer rewrite lib/*.c --transform dead-code --out out/ --verify --compiler-arg=-Iinclude`,
    )
    .action(rewrite);
}

async function rewrite(paths: string[], options: Options): Promise<void> {
  const { transform, out, seed, threads, all = false } = options;
  if (all && transform !== 'rename') throw new InputError('--all goes only with --transform rename.');
  const inputs: Input[] = [];
  for (const given of paths)
    inputs.push(withoutEarlierOutput(await openInput(given, { ...options, labelColumn: false }), out));
  const targets = withDistinctNames(inputs.flatMap((input) => targetsOf(input, options)));
  if (options.verify && targets.some(({ kind }) => kind === 'dataset')) {
    throw new InputError("--verify compiles whole files, so it can't check a data set.");
  }
  const derived = targets.map(({ name }) => ({ file: path.join(out, name), ledger: out }));
  const outputs = planOutputs(options, inputs, { derived });
  await using _lock = await lockFolder(out);

  const recipe = { transform, seed, all, naming: await namingOf(options, languageOf(inputs[0]!, options)) };
  const skips = new Skips();
  const counts = { files: 0, functions: 0, rewritten: 0, changes: 0 };
  let read = 0;
  async function* rewritten(units: AsyncIterable<Unit> | Unit[]): AsyncGenerator<RewrittenUnit> {
    for await (const results of runBatch(units, (tasks, chunk) => tasks.rewriteUnits(chunk, recipe), {
      threads,
      skips,
    })) {
      for (const result of results) {
        read++;
        for (const key of ['functions', 'rewritten', 'changes'] as const) counts[key] += result[key];
        yield result;
      }
    }
  }

  const sources = new Map(targets.filter((target) => target.kind === 'file').map((source) => [source.path, source]));
  const pairs: Pair[] = [];
  const unreadable = inputs.flatMap((input) =>
    input.kind === 'dataset' ? [] : unreadableOf(input, input.languages[0]!),
  );
  for await (const file of rewritten(fileUnits([...unreadable, ...sources.values()]))) {
    const { name, language } = sources.get(file.path)!;
    await outputs.write(path.join(out, name), file.text);
    pairs.push({ language, original: path.resolve(file.path), rewritten: path.resolve(out, name) });
    counts.files++;
  }
  for (const dataset of targets.filter((target) => target.kind === 'dataset')) {
    const { name, language } = dataset;
    const changes = changesIn(rewritten(rowUnits(dataset, language)));
    await outputs.write(path.join(out, name), copyOf(dataset, name, changes));
    counts.files++;
  }
  skips.report(read);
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

/** A second `rewrite . --out out` must not take what the first one wrote for source. */
function withoutEarlierOutput(input: Input, out: string): Input {
  if (input.kind !== 'folder' || !foldersAbove(placeOf(out)).includes(placeOf(input.path))) return input;
  if (!statsOf(out)?.isDirectory()) return input;
  const folder = placeOf(out);
  const ledger = new Ledger(folder);
  const isOurs = (file: string): boolean => foldersAbove(file).includes(folder) && ledger.lists(file);
  return { ...input, sources: input.sources.filter((source) => !isOurs(placeOf(source.path))) };
}

async function* changesIn(rows: AsyncIterable<RewrittenUnit>): AsyncGenerator<RowChange> {
  for await (const { row, text, changes } of rows) if (changes > 0) yield { row: row!, values: { code: text } };
}

function languageOf(input: Input, { language, model }: Options): LanguageId {
  return language ?? (model === undefined ? undefined : findModel(model).manifest.language) ?? input.languages[0]!;
}

function targetsOf(input: Input, options: Options): Target[] {
  if (input.kind === 'dataset') {
    if (input.layout !== 'functions')
      throw new InputError(`${input.path} holds ${input.layout}, and rewrite reads functions.`);
    return [{ ...input, name: path.basename(input.path), language: languageOf(input, options) }];
  }
  const { language } = options;
  if (language === undefined) return input.sources;
  if (!input.languages.includes(language)) throw new InputError(`${input.path} has no ${LANGUAGES[language].title}.`);
  return input.sources.filter((source) => source.language === language);
}

/** Each file keeps its name within its input. If two would meet, all keep their paths from the folder that they share. */
function withDistinctNames(targets: Target[]): Target[] {
  const byPath = new Map(targets.map((target) => [path.resolve(target.path), target]));
  // Some file systems ignore case.
  const names = new Set([...byPath.values()].map(({ name }) => name.toLowerCase()));
  if (names.size === byPath.size) return [...byPath.values()];

  const files = [...byPath.keys()].map((file) => file.split(path.sep));
  let shared = 0;
  while (files.every((parts) => parts[shared] === files[0]![shared])) shared++;
  return [...byPath.values()].map((source, at) => ({
    ...source,
    name: files[at]!.slice(shared).join('/').replace(':/', '/'),
  }));
}

async function namingOf(options: Options, language: LanguageId): Promise<Naming> {
  const { strategy, model, vocabulary, top, corpus, counts, surrogate } = options;
  if ((model ?? vocabulary ?? top ?? corpus ?? counts ?? surrogate) === undefined)
    return { strategy, words: NEUTRAL_WORDS };
  const { words } = await chooseNames(options, model ?? DEFAULT_MODELS[language], language);
  return { strategy, words };
}

async function verifyAll(
  pairs: Pair[],
  { compilerArg = [], threads, out }: Options,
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
    if (verdict.status === 'failed')
      await outputs.write(path.join(out, path.relative(out, pair.rewritten)), readText(pair.original));
  }
  say(`Verified ${result.verified} of ${counted(pairs.length, 'file')}.`);
  return result;
}
