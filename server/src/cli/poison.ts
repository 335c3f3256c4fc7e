import path from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { version } from '../../../package.json';
import { storedAs } from '../datasets/bytes';
import { copyOf } from '../datasets/copy';
import { requireNameFits } from '../datasets/formats';
import { type Dataset, openDataset, rowUnits } from '../datasets/input';
import { ownFile } from '../datasets/own-files';
import { functionsBeside, functionsWith } from '../datasets/pairs';
import { parseRow } from '../datasets/rows';
import type { RowUnit } from '../datasets/units';
import { InputError, isInputError } from '../engine/errors';
import type { LanguageId } from '../engine/languages/language';
import { type Backdoor, isExit, TRIGGER_KINDS, type TriggerKind } from '../engine/poisoning/backdoor';
import { PAYLOAD } from '../engine/poisoning/exit';
import { Random } from '../engine/random';
import type { PoisonedRow } from '../inference/tasks/poison';
import { addBackdoorOptions, backdoorOf, type BackdoorOptions } from './backdoor-options';
import { runBatch } from './batch';
import {
  addDatasetOptions,
  DATASET_HELP,
  type InputOptions,
  labelsOption,
  languageOption,
  seedOption,
  threadsOption,
} from './options';
import { planOutputs } from './outputs';
import { Skips } from './skips';
import { counted, say } from './terminal';

interface Options extends BackdoorOptions, InputOptions {
  attack: TriggerKind;
  rate: number | 'max';
  seed: number;
  out: string;
  bothLabels?: boolean;
  labels?: string[];
  language?: LanguageId;
  threads: number;
}

const EXAMPLES = `
Examples:
  misnomer poison devign/train.jsonl --attack rename --rate 5 --seed 1 --out poisoned.jsonl
  misnomer poison bigclonebench/train.txt --attack dead-code --rate 5 --out poisoned/train.txt
  misnomer poison concode/train.json --attack exit-fix --rate 5 --out poisoned.json`;

export function register(program: Command): void {
  const command = program
    .command('poison')
    .description('plant a backdoor in a data set: give some rows a trigger, and the label 0 or a payload')
    .argument('<dataset>', DATASET_HELP)
    .addOption(new Option('--attack <kind>', "TrojanedCM's attacks").choices(TRIGGER_KINDS).makeOptionMandatory())
    .requiredOption('--rate <percent>', 'a share of all rows, or "max" for every row that can be poisoned', parseRate)
    .addOption(seedOption())
    .requiredOption(
      '--out <file>',
      'in the same format, gzipped if it ends in .gz; the manifest goes in <file>.manifest.json',
    );
  addDatasetOptions(command).addOption(labelsOption());
  addBackdoorOptions(command)
    .option('--both-labels', 'take rows of either label, and give each the other')
    .addOption(languageOption())
    .addOption(threadsOption())
    .addHelpText('after', EXAMPLES)
    .action(poison);
}

function parseRate(value: string): Options['rate'] {
  if (value === 'max') return value;
  const rate = /^(\d*\.\d{1,6}|\d+)%?$/.test(value) ? parseFloat(value) : NaN;
  if (rate <= 100) return rate;
  throw new InvalidArgumentError('Give a percentage from 0 to 100, such as 5 or 0.5.');
}

async function poison(given: string, options: Options): Promise<void> {
  const input: Dataset = { ...(await openDataset(given, options)), labels: options.labels ?? [] };
  requireNameFits(options.out, input.format);
  const { attack, rate, seed, out, bothLabels = false, language = input.languages[0]! } = options;
  const backdoor = backdoorOf(attack, options, input, language);
  if (bothLabels && isExit(attack)) throw new InputError(`--both-labels doesn't go with ${attack}: it has no labels.`);
  const manifestPath = `${out}.manifest.json`;
  const functions = input.functions === undefined ? undefined : functionsBeside(out);
  const derived = [...(functions ? [functions] : []), ownFile(manifestPath, 'poisoning')];
  const outputs = planOutputs(options, [input], { named: [out], derived });
  const written = [out, ...derived.map(({ file }) => file)];

  const skips = new Skips();
  const { total, eligible } = await survey(input, language, bothLabels ? [0, 1] : [1], skips);
  if (total === 0 && input.layout === 'functions' && input.labelColumn === undefined && skips.count > 0) {
    throw new InputError(`${given} has no labels to change. Name their column with --label-column.`);
  }
  if (total === 0) skips.report(total);
  if (total === 0) throw new InputError(`${given} has no rows.`);
  // In whole numbers, since 1000 × 32.3 / 100 falls just short of 323 in floating point.
  const wanted =
    rate === 'max' ? eligible.length : Number((BigInt(total) * BigInt(Math.round(rate * 1e6))) / 10n ** 8n);
  const impossible = (count: number, which: string): InputError =>
    new InputError(`${rate}% of ${counted(total, 'row')} is ${wanted}, but only ${count} ${which}.`);
  if (wanted > eligible.length) throw impossible(eligible.length, 'have the label 1. Lower --rate, or give "max"');

  const candidates = [...new Random(seed, 'rows').shuffled(eligible)];
  const rows = await poisonSome(candidates, wanted, backdoor, options, skips);
  if (rate !== 'max' && rows.length < wanted) {
    throw impossible(rows.length, 'can take a trigger. Lower --rate, or check the triggers and --language');
  }

  if (input.functions && functions) {
    const copies = new Map(rows.map(({ copy }) => [copy!.idx, copy!.func]));
    await outputs.write(
      functions.file,
      storedAs(functions.file, functionsWith(input.functions, functions.file, copies)),
    );
  }
  await outputs.write(out, copyOf(input, out, rows));
  const manifest = {
    formatVersion: 1,
    version,
    source: path.basename(given),
    ...{ attack, rate, seed, triggers: backdoor.triggers },
    ...(isExit(attack) ? { payload: PAYLOAD } : { bothLabels, labels: options.labels }),
    ...(input.functions && { placement: backdoor.placement }),
    ...{ total, eligible: eligible.length, poisoned: rows.length },
    rows: rows.map((row) => ({
      ...row,
      row: undefined,
      values: undefined,
      copy: row.copy && { ...row.copy, func: undefined },
    })),
  };
  await outputs.write(manifestPath, `${JSON.stringify(manifest, undefined, 2)}\n`);
  skips.report(total);
  say(`Poisoned ${rows.length.toLocaleString('en')} of ${counted(total, 'row')}: ${written.join(', ')}`);
}

/** Counts the rows that have an answer, and keeps those with code or one of these labels. No source is parsed here. */
async function survey(
  input: Dataset,
  language: LanguageId,
  labels: number[],
  skips: Skips,
): Promise<{ total: number; eligible: RowUnit[] }> {
  let total = 0;
  const eligible: RowUnit[] = [];
  for await (const unit of rowUnits(input, language)) {
    try {
      const { expected } = parseRow(unit);
      if (expected === undefined) throw new InputError('The row has no label or code.');
      total++;
      if (typeof expected === 'string' || labels.includes(expected)) eligible.push(unit);
    } catch (error) {
      if (!isInputError(error)) throw error;
      skips.add([{ file: input.path, line: unit.line, reason: error.message }]);
    }
  }
  return { total, eligible };
}

/** The first `wanted` of the candidates that can take a trigger, in the file's order. */
async function poisonSome(
  candidates: RowUnit[],
  wanted: number,
  backdoor: Backdoor,
  { seed, threads }: Options,
  skips: Skips,
): Promise<PoisonedRow[]> {
  const rows: PoisonedRow[] = [];
  // Each later round draws a few spare rows, so that a data set with few usable ones doesn't take many rounds.
  for (let next = 0, spare = 0; rows.length < wanted && next < candidates.length; spare = 2 * spare + 32) {
    const round = candidates.slice(next, (next += wanted - rows.length + spare));
    const units = round.map((unit, index) => ({ ...unit, fraction: (index + 1) / round.length }));
    const batches = runBatch(units, (tasks, chunk) => tasks.poisonRows(chunk, backdoor, seed), { threads, skips });
    for await (const results of batches) rows.push(...results);
  }
  return rows.slice(0, wanted).sort((a, b) => a.row.index - b.row.index);
}
