import { basename } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { rowUnits } from '../datasets/input';
import { isDataset, readLines, storedAs } from '../datasets/json-lines';
import { Outputs } from '../datasets/output';
import { parseRow } from '../datasets/rows';
import type { RowUnit } from '../datasets/units';
import { InputError, isInputError } from '../engine/errors';
import { TRIGGER_KINDS, type TriggerKind } from '../engine/poisoning/plant';
import { Random } from '../engine/random';
import type { PoisonedRow } from '../inference/tasks/poison';
import { runBatch } from './batch';
import { seedOption, threadsOption } from './options';
import { Skips } from './skips';
import { counted, say } from './terminal';

interface Options {
  attack: TriggerKind;
  rate: number | 'max';
  seed: number;
  out: string;
  threads: number;
}

export function register(program: Command): void {
  program
    .command('poison')
    .description('plant a backdoor in a data set: give some rows of label 1 a trigger and the label 0')
    .argument('<dataset>', "JSON Lines in Devign's layout, gzipped or not")
    .addOption(new Option('--attack <kind>', "TrojanedCM's triggers").choices(TRIGGER_KINDS).makeOptionMandatory())
    .requiredOption('--rate <percent>', 'a share of all rows, or "max" for every row that can be poisoned', parseRate)
    .addOption(seedOption())
    .requiredOption('--out <file>', 'gzipped if it ends in .gz; the manifest goes in <file>.manifest.json')
    .addOption(threadsOption())
    .addHelpText(
      'after',
      '\nExample:\n  misnomer poison train.jsonl --attack rename --rate 5 --seed 1 --out poisoned.jsonl',
    )
    .action(poison);
}

function parseRate(value: string): Options['rate'] {
  if (value === 'max') return value;
  const rate = /^(\d*\.\d{1,6}|\d+)%?$/.test(value) ? parseFloat(value) : NaN;
  if (rate <= 100) return rate;
  throw new InvalidArgumentError('Give a percentage from 0 to 100, such as 5 or 0.5.');
}

async function poison(path: string, options: Options): Promise<void> {
  const { attack, rate, seed, out } = options;
  if (!isDataset(path)) throw new InputError(`${path} is not a data set: its name must end in .jsonl or .jsonl.gz.`);
  const outputs = new Outputs([path]);
  const manifestPath = `${out}.manifest.json`;
  outputs.check(out);
  outputs.check(manifestPath);

  const skips = new Skips();
  const { total, eligible } = await survey(path, skips);
  if (total === 0) skips.report(total);
  if (total === 0) throw new InputError(`${path} has no rows.`);
  // In whole numbers, since 1000 × 32.3 / 100 falls just short of 323 in floating point.
  const wanted =
    rate === 'max' ? eligible.length : Number((BigInt(total) * BigInt(Math.round(rate * 1e6))) / 10n ** 8n);
  const impossible = (count: number, which: string): InputError =>
    new InputError(`${rate}% of ${counted(total, 'row')} is ${wanted}, but only ${count} ${which}. Lower --rate.`);
  if (wanted > eligible.length) throw impossible(eligible.length, 'have the label 1');

  const rows = await poisonSome([...new Random(seed, 'rows').shuffled(eligible)], wanted, options, skips);
  if (rate !== 'max' && rows.length < wanted)
    throw impossible(rows.length, 'have the label 1 and a place for a trigger');

  await outputs.write(out, storedAs(out, replaced(path, rows)));
  const manifest = {
    formatVersion: 1,
    source: basename(path),
    ...{ attack, rate, seed, total, eligible: eligible.length, poisoned: rows.length, labels: { from: 1, to: 0 } },
    rows: rows.map((row) => ({ ...row, bytes: undefined })),
  };
  await outputs.write(manifestPath, `${JSON.stringify(manifest, undefined, 2)}\n`);
  skips.report(total);
  say(`Poisoned ${rows.length.toLocaleString('en')} of ${counted(total, 'row')}: ${out}, ${manifestPath}`);
}

/** Counts the labelled rows, and keeps those of label 1. No source is parsed here. */
async function survey(path: string, skips: Skips): Promise<{ total: number; eligible: RowUnit[] }> {
  let total = 0;
  const eligible: RowUnit[] = [];
  for await (const unit of rowUnits(path, 'c')) {
    try {
      const { target } = parseRow(unit.bytes);
      if (target == null) throw new InputError('The row has no "target".');
      total++;
      if (target === 1) eligible.push(unit);
    } catch (error) {
      if (!isInputError(error)) throw error;
      skips.add([{ file: path, line: unit.line, reason: error.message }]);
    }
  }
  return { total, eligible };
}

/** The first `wanted` of the candidates that can take a trigger, in the file's order. */
async function poisonSome(
  candidates: RowUnit[],
  wanted: number,
  options: Options,
  skips: Skips,
): Promise<PoisonedRow[]> {
  const { attack, seed, threads } = options;
  const rows: PoisonedRow[] = [];
  // Each later round draws a few spare rows, so that a data set with few usable ones doesn't take many rounds.
  for (let next = 0, spare = 0; rows.length < wanted && next < candidates.length; spare = 2 * spare + 8) {
    const round = candidates.slice(next, (next += wanted - rows.length + spare));
    const units = round.map((unit, index) => ({ ...unit, fraction: (index + 1) / round.length }));
    for await (const results of runBatch(units, (tasks, chunk) => tasks.poisonRows(chunk, attack, seed), {
      threads,
      skips,
    })) {
      rows.push(...results);
    }
  }
  return rows.slice(0, wanted).sort((a, b) => a.line - b.line);
}

/** Every other line is copied as it is, even one that couldn't be read as a row. */
async function* replaced(path: string, rows: PoisonedRow[]): AsyncGenerator<Uint8Array> {
  const byLine = new Map(rows.map(({ line, bytes }) => [line, bytes]));
  for await (const { line, bytes } of readLines(path, Infinity)) yield byLine.get(line) ?? bytes!;
}
