// The end of a run, whether it was made here or merged from shards: its files, its figures and its exit status.
import { rmSync } from 'node:fs';
import path from 'node:path';
import type { Command } from 'commander';
import { ATTACK_FORMAT } from '../../datasets/attack-results';
import type { Derived, Outputs } from '../../datasets/output';
import { ownFile } from '../../datasets/own-files';
import { qualityMeasure } from '../../engine/attacks/totals';
import type { TokenStatistics } from '../../engine/attacks/vocabulary';
import { coverageOption, enforce, type Gate, gateOf, type GateOptions, rateOption } from '../gates';
import { renderReport } from '../report/attack';
import { type Finding, sarifOf, sarifOption } from '../sarif';
import { counted, percent, print, printJson, table, withInterval } from '../terminal';
import { describeCoverage, lacksOf } from './coverage';
import type { Shard } from './run';
import type { Settings } from './settings';
import { summarise, type Summary } from './summary';

/** All but the results that a report is made of. A shard stores it as `shard.json`. */
export interface Material {
  settings: Settings;
  shard?: Shard;
  /** Undefined in a shard of release 0.1.0. */
  methodNamed?: boolean;
  unreadable: Summary['unreadable'];
  words: readonly string[];
  tokens: TokenStatistics;
}

export interface Finished {
  summary: Summary;
  methodNamed: Material['methodNamed'];
  findings: Finding[];
  files: ReturnType<typeof filesIn>;
  outputs: Outputs;
}

export interface VerdictOptions extends GateOptions {
  maxSuccess?: number;
  sarif?: string;
  json?: boolean;
}

const RULE = {
  id: 'fooled',
  name: 'ModelFooled',
  description: "An edit that keeps the program's meaning changes the model's answer.",
  help:
    "The code is not at fault: the model's answer here rests on a name or a dead statement. The attack's report has " +
    'the edit. Training on the output of `misnomer rewrite` makes a model harder to fool.',
};

type Part = 'results' | 'summary' | 'report' | 'shard' | 'unfinished' | 'checkpoint';

export function filesIn(folder: string): Record<Part, string> {
  const at = (name: string): string => path.join(folder, name);
  return {
    results: at('results.jsonl'),
    summary: at('summary.json'),
    report: at('report.html'),
    shard: at('shard.json'),
    unfinished: at('results.unfinished'),
    checkpoint: at('checkpoint.json'),
  };
}

/** Every file that a run may write or remove in its folder. */
export function plannedIn(folder: string): Derived[] {
  const files = Object.entries(filesIn(folder)) as [Part, string][];
  return files.map(([part, file]) => ownFile(file, part === 'unfinished' ? 'results' : part));
}

export function addVerdictOptions(command: Command): Command {
  return command
    .addOption(rateOption('--max-success <rate>', 'exit with status 1 if more of the attacks than this succeed'))
    .addOption(coverageOption())
    .addOption(sarifOption('the successes'))
    .option('--json', 'print the summary');
}

export async function writeOutcome(
  results: string,
  material: Material,
  out: string,
  outputs: Outputs,
): Promise<Finished> {
  const { settings, shard, unreadable, words, tokens } = material;
  const files = filesIn(out);
  const { summary, excerpts, findings } = await summarise(results, settings, unreadable);
  // An earlier shard's file must not vouch for these results.
  rmSync(files.shard, { force: true });
  await outputs.write(files.report, renderReport({ summary, excerpts, tokens, words }));
  await outputs.write(files.summary, `${JSON.stringify({ ...summary, shard }, null, 2)}\n`);
  const { examples } = summary;
  if (shard) await outputs.write(files.shard, JSON.stringify({ formatVersion: ATTACK_FORMAT, examples, ...material }));
  return { summary, methodNamed: material.methodNamed, findings, files, outputs };
}

export async function conclude(finished: Finished, options: VerdictOptions): Promise<void> {
  const { summary, findings, files, outputs } = finished;
  const { model, input, seed, replay } = summary;
  const { maxSuccess, sarif, json } = options;
  const gate = maxSuccess === undefined ? undefined : gateOn(finished, maxSuccess, options);
  const analysis = { rule: RULE, category: [model.name, input.path], gate, properties: { model, seed, replay } };
  if (sarif) await outputs.write(sarif, sarifOf(analysis, findings));
  await (json ? printJson({ ...summary, gate }) : print(table([...rowsOf(summary), ['report', files.report]])));
  enforce(gate);
}

function gateOn({ summary, methodNamed }: Finished, maxSuccess: number, options: GateOptions): Gate {
  const { successRate, method } = summary;
  const rate = `With --method ${method}, ${percent(successRate)} of the attacks succeeded`;
  const measured = `${rate}, and --max-success is ${percent(maxSuccess)}. ${describeCoverage(summary)}`;
  const isWeak = methodNamed === false && method !== 'search';
  return gateOf({ isPast: (successRate ?? 0) > maxSuccess, measured }, [
    ...lacksOf(summary, options),
    isWeak && 'The shards made one guess for each example. Run them with --method search, or name another method.',
  ]);
}

function describeQueries({ meanQueries, setupQueries, attempted }: Summary): string {
  const mean = meanQueries!.toFixed(1);
  if (setupQueries === 0) return mean;
  const own = (meanQueries! - setupQueries / attempted).toFixed(1);
  return `${mean}: ${own} for each example, and a share of ${setupQueries} set-up queries, which --budget doesn't limit`;
}

function rowsOf(summary: Summary): string[][] {
  const { model, attempted, skippedByReason, control, meanQueries, onAttempted, pushedOut, unreadable } = summary;
  const rows = [
    ['model', model.name],
    ['method', summary.method],
    unreadable.count > 0 && ['unreadable', `${counted(unreadable.count, 'item')}, in no figure below`],
    ['attempted', `${attempted} of ${summary.examples}`],
    ...Object.entries(skippedByReason).map(([reason, count]) => ['  skipped', `${count}: ${reason}`]),
    ['succeeded', `${summary.succeeded}, ${withInterval(summary.successRate, summary.successInterval)}`],
    pushedOut > 0 && ['  by the window', `${pushedOut}: the edit only pushed code out of the model's sight`],
    control && [
      '  with any word',
      `${control.succeeded}, ${withInterval(control.successRate, control.successInterval)}`,
    ],
    meanQueries !== null && ['mean queries', describeQueries(summary)],
  ];
  const { title, of } = qualityMeasure(model.task);
  for (const [scope, before, after, any] of [
    ['all', summary.before, summary.after, control?.after],
    ['attempted', onAttempted.before, onAttempted.after, control?.onAttempted.after],
  ] as const) {
    const change = `${percent(of(before).rate)} → ${percent(of(after).rate)}`;
    const beside = any ? ` (any word: ${percent(of(any).rate)})` : '';
    if (before.examples > 0) rows.push([`${title}, ${scope}`, change + beside]);
  }
  if (summary.before.average === 'macro' && summary.before.examples > 0) {
    rows.push(['Macro F1, all', `${percent(summary.before.f1)} → ${percent(summary.after.f1)}`]);
  }
  return rows.filter((row) => Array.isArray(row));
}
