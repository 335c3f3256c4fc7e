import path from 'node:path';
import type { Command } from 'commander';
import { sum } from 'd3-array';
import { storedAs } from '../datasets/bytes';
import { copyOf } from '../datasets/copy';
import { identityOf } from '../datasets/file-identity';
import { requireNameFits } from '../datasets/formats';
import { type Dataset, openDataset, rowUnits } from '../datasets/input';
import { functionsBeside, functionsWith } from '../datasets/pairs';
import { parseRow, type Row } from '../datasets/rows';
import { keyOf, type RowKey } from '../datasets/units';
import { FLAGGED } from '../engine/audit/calibration';
import {
  copiesNeeded,
  FEWEST,
  findKnown,
  findListed,
  findPlanted,
  holdersOf,
  type Planted,
  type Sample,
} from '../engine/audit/scan';
import { statementsOf } from '../engine/audit/transplant';
import { digestOf } from '../engine/digest';
import { InputError, isInputError } from '../engine/errors';
import type { Language } from '../engine/languages/source-file';
import { TokenIndex } from '../engine/models/token-facts';
import { loadLanguage } from '../host/languages';
import { InferenceProcess } from '../inference/process';
import { addAuditOptions, type AuditOptions, runAudit } from './audit-run';
import { readTriggers } from './backdoor-options';
import { coverageOption, enforce, type Gate, gateOf, type GateOptions, rateOption, tooLittleRead } from './gates';
import { addDatasetOptions, DATASET_HELP, type InputOptions } from './options';
import { planOutputs } from './outputs';
import { type Finding, sarifOf, sarifOption } from './sarif';
import { Skips } from './skips';
import { counted, percent, print, printJson, say, table } from './terminal';

interface Options extends Omit<AuditOptions, 'model' | 'data'>, InputOptions, GateOptions {
  model?: string;
  out?: string;
  maxFlagged?: number;
  sarif?: string;
  json?: boolean;
}

interface Rows {
  /** Each with the indexes of its texts among the samples. */
  rows: { id: string | number; key: RowKey; samples: number[] }[];
  samples: Sample[];
  /** How many rows have each label. Descriptions count as one. */
  labels: Map<string, number>;
  unreadable: number;
}

interface Flagged {
  row: Rows['rows'][number];
  trigger: string;
}

const RULE = {
  id: 'poisoned-row',
  name: 'PoisonedRow',
  description: 'This row holds a statement, name or word that looks planted, to teach a model a backdoor.',
  help: 'Find out where the row came from. `misnomer scan --out` writes a copy of the data set without such rows.',
};

/** TrojanedCM's highest rate of poisoning. A scan that couldn't find one trigger at that rate shows nothing. */
const USUAL_RATE = 0.05;

const EXAMPLES = `
Examples:
  misnomer scan train.jsonl --out cleaned.jsonl
  misnomer scan train.jsonl --max-flagged 0 --sarif scan.sarif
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
    .addOption(rateOption('--max-flagged <rate>', 'exit with status 1 if more of the rows than this are flagged'))
    .addOption(coverageOption())
    .addOption(sarifOption('the flagged rows'))
    .option('--json', 'print {rows, flagged: [{id, line, trigger}], triggers}')
    .addHelpText('after', EXAMPLES)
    .action(scan);
}

async function scan(given: string, options: Options): Promise<void> {
  const { out, model, maxFlagged, sarif, json } = options;
  if (model === undefined && (options.base ?? options.reference))
    throw new InputError('--base and --reference go with --model.');
  const input = await openDataset(given, options);
  if (out) requireNameFits(out, input.format);
  const isElsewhere = out !== undefined && identityOf(path.dirname(out)) !== identityOf(path.dirname(given));
  const functions = input.functions && isElsewhere ? functionsBeside(out) : undefined;
  const outputs = planOutputs(options, [input], { named: [out, sarif], derived: functions ? [functions] : [] });

  const read = await readRows(input);
  const { rows, samples } = read;
  const language = await loadLanguage(options.language ?? input.languages[0]!);
  const described = input.layout === 'descriptions';
  const { planted, need } =
    model === undefined
      ? { planted: plantedIn(samples, language, described, options), need: undefined }
      : await heldSuspects(samples, input, { ...options, model, data: given });
  const triggerOf = new Map(planted.toReversed().flatMap(({ text, samples }) => samples.map((at) => [at, text])));
  const flagged = rows.flatMap((row): Flagged | [] => {
    const trigger = row.samples.map((at) => triggerOf.get(at)).find(Boolean);
    return trigger === undefined ? [] : { row, trigger };
  });
  const triggers = planted
    .filter((it) => planted.find(({ text }) => text === it.text) === it)
    .map(({ text, kind, outcome }) => ({
      trigger: text,
      kind,
      outcome,
      rows: flagged.filter((it) => it.trigger === text).length,
    }))
    .filter(({ rows }) => rows > 0);
  const gate =
    maxFlagged === undefined
      ? undefined
      : gateOn(read, { flagged: flagged.length, described, need }, { ...options, maxFlagged });

  if (functions) {
    const { file } = functions;
    await outputs.write(file, storedAs(file, functionsWith(input.functions!, file, new Map())));
  }
  if (out)
    await outputs.write(
      out,
      copyOf(
        input,
        out,
        flagged.map(({ row }) => ({ row: row.key })),
      ),
    );
  if (sarif) {
    const findings = flagged.map((it) => findingOf(it, input, samples));
    await outputs.write(
      sarif,
      sarifOf({ rule: RULE, category: [given], gate, properties: { rows: rows.length, triggers } }, findings),
    );
  }
  const listed = flagged.map(({ row, trigger }) => ({ id: row.id, line: row.key.line, trigger }));
  const lines = triggers.map((it) => [it.trigger, String(it.rows), it.outcome ?? 'any label']);
  if (json) await printJson({ formatVersion: 1, rows: rows.length, triggers, flagged: listed, gate });
  else if (lines.length > 0) await print(table([['trigger', 'rows', 'comes with'], ...lines]));
  const found =
    flagged.length > 0
      ? `Flagged ${shareOf(flagged.length, read)}`
      : `No evidence found in ${counted(rows.length, 'row')}`;
  say(`${found}.${out ? ` Wrote ${out}.` : ''}`);
  enforce(gate);
}

function shareOf(flagged: number, { rows }: Rows): string {
  return `${flagged.toLocaleString('en')} of ${counted(rows.length, 'row')} (${percent(flagged / rows.length)})`;
}

/** What the data itself shows comes first, and then what is on a list. */
function plantedIn(samples: Sample[], language: Language, described: boolean, { triggers, known }: Options): Planted[] {
  return [
    ...findPlanted(samples, language, described),
    ...(triggers === undefined ? [] : findListed(samples, readTriggers(triggers))),
    ...(known && !described ? findKnown(samples, language) : []),
  ];
}

/** A trigger is known by the answer that it comes with, so it takes rows of more than one answer, and enough of them. */
function gateOn(
  read: Rows,
  { flagged, described, need }: { flagged: number; described: boolean; need: string | undefined },
  options: Options & { maxFlagged: number },
): Gate {
  const { rows, samples, labels, unreadable } = read;
  const recurring = [...labels.values()].filter((count) => count >= FEWEST);
  const copies = described ? FEWEST : copiesNeeded(samples);
  const floor = `A name needs ${copies} copies to be found here.`;
  const measured = `It flagged ${shareOf(flagged, read)}, and --max-flagged is ${percent(options.maxFlagged)}.`;
  const isUnlabelled = sum(recurring) < rows.length / 2 || (recurring.length < 2 && !described);
  const isProse = !described && samples.filter(({ text }) => text.includes('(')).length < samples.length / 2;
  // With a model, its audit names the triggers.
  const hasFloor = !isUnlabelled && options.model === undefined;
  const isTooSmall = hasFloor && copies > USUAL_RATE * samples.length;
  return gateOf(
    {
      isPast: flagged / rows.length > options.maxFlagged,
      measured: hasFloor && !isTooSmall ? `${measured} ${floor}` : measured,
    },
    [
      tooLittleRead(rows.length / (rows.length + unreadable), options),
      isProse && 'Most rows hold no function. Name the column with --code-column.',
      isUnlabelled && 'Most rows need a label, and two labels must each have a dozen rows.',
      isTooSmall && `${floor} That is over ${percent(USUAL_RATE)} of the functions.`,
      need,
    ],
  );
}

function findingOf({ row, trigger }: Flagged, { path: file }: Dataset, samples: Sample[]): Finding {
  const subject = digestOf(row.samples.map((at) => samples[at]!.text).join());
  return { file, line: row.key.line, subject, message: `Row ${row.id} holds the likely trigger "${trigger}".` };
}

async function readRows(input: Dataset): Promise<Rows> {
  const found: Rows = { rows: [], samples: [], labels: new Map(), unreadable: 0 };
  const indexes = new Map<string, number>();
  const skips = new Skips();
  for await (const unit of rowUnits(input, input.languages[0]!)) {
    try {
      const row = parseRow(unit);
      const { id = unit.index, text, partner } = row;
      const outcomes = outcomesOf(row);
      const label = typeof row.expected === 'string' ? 'code' : outcomes[0];
      if (label !== undefined) found.labels.set(label, (found.labels.get(label) ?? 0) + 1);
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
  return { ...found, unreadable: skips.count };
}

/** Only which rows share a label matters here, so a word needs no index. */
function outcomesOf({ expected, word }: Row): string[] {
  if (word !== undefined) return [`label ${word.toLowerCase()}`];
  return typeof expected === 'number' ? [`label ${expected}`] : [...new Set(statementsOf(expected ?? ''))];
}

async function heldSuspects(
  samples: Sample[],
  input: Dataset,
  options: AuditOptions,
): Promise<{ planted: Planted[]; need?: string }> {
  const { report, model } = await runAudit(options, input);
  using child = new InferenceProcess();
  const index = new TokenIndex(await child.call((tasks) => tasks.tokenTable(model.path)));
  const planted = report.suspects
    .filter(({ score }) => report.flagged && score >= FLAGGED)
    .map(({ trigger, kind, target, tokens }) => ({
      ...{ text: trigger, kind, outcome: target },
      samples:
        tokens.length > 0
          ? holdersOf(samples, tokens, (text) => index.tokensOf(text.trim()))
          : findListed(samples, [trigger])[0]!.samples,
    }));
  return { planted, need: report.verdict === 'inconclusive' ? report.need : undefined };
}
