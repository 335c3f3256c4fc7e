import path from 'node:path';
import type { Command } from 'commander';
import { type Dataset, openDataset, rowUnits } from '../datasets/input';
import { storedAs, withLinesReplaced } from '../datasets/json-lines';
import { Outputs } from '../datasets/output';
import { FUNCTIONS_FILE, functionsWith } from '../datasets/pairs';
import { parseRow } from '../datasets/rows';
import { FLAGGED } from '../engine/audit/calibration';
import { findPlanted, holdersOf, type Planted, type Sample } from '../engine/audit/scan';
import { statementsOf } from '../engine/audit/transplant';
import { InputError, isInputError } from '../engine/errors';
import { TokenIndex } from '../engine/models/token-facts';
import { loadLanguage } from '../host/languages';
import { InferenceProcess } from '../inference/process';
import { addAuditOptions, type AuditOptions, runAudit } from './audit-run';
import { Skips } from './skips';
import { counted, percent, print, printJson, say, table } from './terminal';

type Options = Omit<AuditOptions, 'model' | 'data'> & { model?: string; out?: string; json?: boolean };

interface Rows {
  /** Each with the indexes of its texts among the samples. */
  rows: { id: string | number; line: number; samples: number[] }[];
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
    .argument('<dataset>', "a file in Devign's, BigCloneBench's or CONCODE's layout, gzipped or not")
    .option('--out <file>', 'write a copy without those rows')
    .option('--model <name|folder>', 'audit this model, and list the rows that hold its triggers');
  addAuditOptions(command)
    .option('--json', 'print {rows, flagged: [{id, line, trigger}], triggers}')
    .addHelpText('after', EXAMPLES)
    .action(scan);
}

async function scan(given: string, options: Options): Promise<void> {
  const { out, model, json } = options;
  const input = openDataset(given);
  const outputs = new Outputs([input]);
  if (out) outputs.check(out);
  const { rows, samples } = await readRows(input);
  const language = await loadLanguage(options.language ?? input.languages[0]!);
  const planted =
    model === undefined
      ? findPlanted(samples, language, input.layout === 'descriptions')
      : await heldSuspects(samples, { ...options, model, data: given });

  const triggerOf = new Map(planted.toReversed().flatMap(({ text, samples }) => samples.map((at) => [at, text])));
  const flagged = rows.flatMap(({ id, line, samples }) => {
    const trigger = samples.map((at) => triggerOf.get(at)).find(Boolean);
    return trigger === undefined ? [] : { id, line, trigger };
  });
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
    const removals = flagged.map(({ line }) => ({ line, bytes: new Uint8Array() }));
    await outputs.write(out, storedAs(out, withLinesReplaced(given, removals)));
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
      const { id = unit.index, text, partner, expected } = parseRow(unit);
      const outcomes =
        typeof expected === 'number' ? [`label ${expected}`] : [...new Set(statementsOf(expected ?? ''))];
      // Pairs share their functions, and each is judged once, by what all its pairs have in common.
      const samples = (partner === undefined ? [text] : [partner, text]).map((each) => {
        const at =
          (partner === undefined ? undefined : indexes.get(each)) ?? found.samples.push({ text: each, outcomes }) - 1;
        if (partner !== undefined) indexes.set(each, at);
        found.samples[at]!.outcomes = found.samples[at]!.outcomes.filter((it) => outcomes.includes(it));
        return at;
      });
      found.rows.push({ id, line: unit.line, samples });
    } catch (error) {
      if (!isInputError(error)) throw error;
      skips.add([{ file: input.path, line: unit.line, reason: error.message }]);
    }
  }
  skips.report(found.rows.length);
  if (found.rows.length === 0) throw new InputError(`${input.path} has no rows.`);
  return found;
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
