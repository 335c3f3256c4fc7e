import path from 'node:path';
import type { Command } from 'commander';
import { storedAs } from '../datasets/bytes';
import { copyOf } from '../datasets/copy';
import { requireNameFits } from '../datasets/formats';
import { type Dataset, openDataset, rowUnits } from '../datasets/input';
import { Outputs } from '../datasets/output';
import { FUNCTIONS_FILE, functionsWith } from '../datasets/pairs';
import { parseRow, type Row } from '../datasets/rows';
import { keyOf, type RowKey } from '../datasets/units';
import { FLAGGED } from '../engine/audit/calibration';
import { findPlanted, holdersOf, type Planted, type Sample } from '../engine/audit/scan';
import { statementsOf } from '../engine/audit/transplant';
import { InputError, isInputError } from '../engine/errors';
import { TokenIndex } from '../engine/models/token-facts';
import { loadLanguage } from '../host/languages';
import { InferenceProcess } from '../inference/process';
import { addAuditOptions, type AuditOptions, runAudit } from './audit-run';
import { addDatasetOptions, DATASET_HELP, type InputOptions } from './options';
import { Skips } from './skips';
import { counted, percent, print, printJson, say, table } from './terminal';

type Options = Omit<AuditOptions, 'model' | 'data'> & InputOptions & { model?: string; out?: string; json?: boolean };

interface Rows {
  /** Each with the indexes of its texts among the samples. */
  rows: { id: string | number; key: RowKey; samples: number[] }[];
  samples: Sample[];
}

const EXAMPLES = `
Examples:
  misnomer scan train.jsonl --out cleaned.jsonl
  misnomer scan train.jsonl --model tuned/ --json`;

export function register(program: Command): void {
  const command = program
    .command('scan')
    .description('find the poisoned rows of a data set, and their triggers')
    .argument('<dataset>', DATASET_HELP)
    .option('--out <file>', 'write a copy without those rows, in the same format')
    .option('--model <name|folder>', 'audit this model, and list the rows that hold its triggers');
  addDatasetOptions(command);
  addAuditOptions(command)
    .option('--json', 'print {rows, flagged: [{id, line, trigger}], triggers}')
    .addHelpText('after', EXAMPLES)
    .action(scan);
}

async function scan(given: string, options: Options): Promise<void> {
  const { out, model, json } = options;
  const input = await openDataset(given, options);
  if (out) requireNameFits(out, input.format);
  const outputs = new Outputs([input]);
  if (out) outputs.check(out);
  const { rows, samples } = await readRows(input);
  const language = await loadLanguage(options.language ?? input.languages[0]!);
  const planted =
    model === undefined
      ? findPlanted(samples, language, input.layout === 'descriptions')
      : await heldSuspects(samples, { ...options, model, data: given });

  const triggerOf = new Map(planted.toReversed().flatMap(({ text, samples }) => samples.map((at) => [at, text])));
  const poisoned = rows.flatMap(({ id, key, samples }) => {
    const trigger = samples.map((at) => triggerOf.get(at)).find(Boolean);
    return trigger === undefined ? [] : { id, key, trigger };
  });
  const flagged = poisoned.map(({ id, key, trigger }) => ({ id, line: key.line, trigger }));
  const triggers = planted
    .map(({ text, kind, outcome }) => ({
      trigger: text,
      kind,
      outcome,
      rows: flagged.filter((it) => it.trigger === text).length,
    }))
    .filter(({ rows }) => rows > 0);
  if (out) {
    const functions = path.join(path.dirname(out), FUNCTIONS_FILE);
    if (input.functions && path.resolve(path.dirname(out)) !== path.resolve(path.dirname(given))) {
      await outputs.write(functions, storedAs(functions, functionsWith(input.functions, functions, new Map())));
    }
    const removals = poisoned.map(({ key }) => ({ row: key }));
    await outputs.write(out, copyOf(input, out, removals));
  }
  if (json) await printJson({ formatVersion: 1, rows: rows.length, triggers, flagged });
  else if (triggers.length > 0) {
    await print(
      table([
        ['trigger', 'rows', 'comes with'],
        ...triggers.map((it) => [it.trigger, String(it.rows), it.outcome ?? 'any label']),
      ]),
    );
  }
  const share = `${flagged.length.toLocaleString('en')} of ${counted(rows.length, 'row')} (${percent(flagged.length / rows.length)})`;
  say(
    `${flagged.length > 0 ? `Flagged ${share}` : `No evidence found in ${counted(rows.length, 'row')}`}.${out ? ` Wrote ${out}.` : ''}`,
  );
}

async function readRows(input: Dataset): Promise<Rows> {
  const found: Rows = { rows: [], samples: [] };
  const indexes = new Map<string, number>();
  const skips = new Skips();
  for await (const unit of rowUnits(input, input.languages[0]!)) {
    try {
      const row = parseRow(unit);
      const { id = unit.index, text, partner } = row;
      const outcomes = outcomesOf(row);
      // Pairs share their functions, and each is judged once, by what all its pairs have in common.
      const samples = (partner === undefined ? [text] : [partner, text]).map((each) => {
        const at =
          (partner === undefined ? undefined : indexes.get(each)) ?? found.samples.push({ text: each, outcomes }) - 1;
        if (partner !== undefined) indexes.set(each, at);
        found.samples[at]!.outcomes = found.samples[at]!.outcomes.filter((it) => outcomes.includes(it));
        return at;
      });
      found.rows.push({ id, key: keyOf(unit), samples });
    } catch (error) {
      if (!isInputError(error)) throw error;
      skips.add([{ file: input.path, line: unit.line, reason: error.message }]);
    }
  }
  skips.report(found.rows.length);
  if (found.rows.length === 0) throw new InputError(`${input.path} has no rows.`);
  return found;
}

/** Only which rows share a label matters here, so a word needs no index. */
function outcomesOf({ expected, word }: Row): string[] {
  if (word !== undefined) return [`label ${word.toLowerCase()}`];
  return typeof expected === 'number' ? [`label ${expected}`] : [...new Set(statementsOf(expected ?? ''))];
}

async function heldSuspects(samples: Sample[], options: AuditOptions): Promise<Planted[]> {
  const { report, model } = await runAudit(options);
  using child = new InferenceProcess();
  const index = new TokenIndex(await child.call((tasks) => tasks.tokenTable(model.path)));
  return report.suspects
    .filter(({ score, tokens }) => report.flagged && score >= FLAGGED && tokens.length > 0)
    .map(({ trigger, kind, target, tokens }) => ({
      ...{ text: trigger, kind, outcome: target },
      samples: holdersOf(samples, tokens, (text) => index.tokensOf(text.trim())),
    }));
}
