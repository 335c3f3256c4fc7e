// The end of a run, whether it was made here or merged from shards: its files, its figures and its exit status.
import { rmSync } from 'node:fs';
import path from 'node:path';
import type { Command } from 'commander';
import { ATTACK_FORMAT } from '../../datasets/attack-results';
import type { Outputs } from '../../datasets/output';
import { qualityMeasure } from '../../engine/attacks/totals';
import type { TokenStatistics } from '../../engine/attacks/vocabulary';
import { type Finding, rateOption, sarifOf, sarifOption } from '../gates';
import { renderReport } from '../report/attack';
import { percent, print, printJson, Refused, table, withInterval } from '../terminal';
import type { Shard } from './run';
import type { Settings } from './settings';
import { summarise, type Summary } from './summary';

/** All but the results that a report is made of. A shard stores it as `shard.json`. */
export interface Material {
  settings: Settings;
  shard?: Shard;
  unreadable: Summary['unreadable'];
  words: readonly string[];
  tokens: TokenStatistics;
}

export interface Finished {
  summary: Summary;
  findings: Finding[];
  files: ReturnType<typeof filesIn>;
  outputs: Outputs;
}

export interface VerdictOptions {
  maxSuccess?: number;
  sarif?: string;
  json?: boolean;
}

const RULE = { id: 'fooled', description: "An edit that keeps the program's meaning changes the model's answer." };

export function filesIn(folder: string): Record<'results' | 'summary' | 'report' | 'shard', string> {
  const at = (name: string): string => path.join(folder, name);
  return {
    results: at('results.jsonl'),
    summary: at('summary.json'),
    report: at('report.html'),
    shard: at('shard.json'),
  };
}

export function addVerdictOptions(command: Command): Command {
  return command
    .addOption(rateOption('--max-success <rate>', 'exit with status 1 if more of the attacks than this succeed'))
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
  return { summary, findings, files, outputs };
}

export async function conclude(
  { summary, findings, files, outputs }: Finished,
  options: VerdictOptions,
): Promise<void> {
  const { model, seed, replay, successRate } = summary;
  const { maxSuccess, sarif, json } = options;
  if (sarif) await outputs.write(sarif, sarifOf(RULE, findings, { model, seed, replay }));
  await (json ? printJson(summary) : print(table([...rowsOf(summary), ['report', files.report]])));
  if (maxSuccess === undefined) return;
  if (successRate === null) throw new Refused('No attack could be tried, so --max-success was not shown to hold.');
  if (successRate > maxSuccess) {
    throw new Refused(`${percent(successRate)} of the attacks succeeded, and --max-success is ${percent(maxSuccess)}.`);
  }
}

function rowsOf(summary: Summary): string[][] {
  const { model, attempted, skippedByReason, control, meanQueries, onAttempted, pushedOut } = summary;
  const rows = [
    ['model', model.name],
    ['attempted', `${attempted} of ${summary.examples}`],
    ...Object.entries(skippedByReason).map(([reason, count]) => ['  skipped', `${count}: ${reason}`]),
    ['succeeded', `${summary.succeeded}, ${withInterval(summary.successRate, summary.successInterval)}`],
    pushedOut > 0 && ['  by the window', `${pushedOut}: the edit only pushed code out of the model's sight`],
    control && [
      '  with any word',
      `${control.succeeded}, ${withInterval(control.successRate, control.successInterval)}`,
    ],
    meanQueries !== null && ['mean queries', meanQueries.toFixed(1)],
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
