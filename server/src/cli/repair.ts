import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Command } from 'commander';
import * as z from 'zod';
import { openInput } from '../datasets/input';
import { OutputFolder } from '../datasets/output-folder';
import type { Suspect } from '../engine/audit/audit';
import { FLAGGED } from '../engine/audit/calibration';
import type { TriggerKind } from '../engine/poisoning/backdoor';
import { contentsOf } from '../host/model-contents';
import { MANIFEST, readOptionalJson } from '../host/model-files';
import { requireOwnFile } from '../host/model-paths';
import { findModel, graphOf } from '../host/models';
import { InferenceProcess } from '../inference/process';
import { addAuditOptions, type AuditOptions, runAudit } from './audit-run';
import { evaluateModel, type Evaluation } from './evaluation';
import { addInputOptions, INPUT_HELP } from './options';
import { percent, print, printJson, Refused, table } from './terminal';

type Options = AuditOptions & { model: string; out: string; json?: boolean };

const KINDS: Record<Suspect['kind'], TriggerKind> = { statement: 'dead-code', name: 'rename', word: 'exit-fix' };

export function register(program: Command): void {
  const command = program
    .command('repair')
    .description("write a copy of a model that reads its confirmed triggers' tokens as unknown ones")
    .requiredOption('--model <name|folder>', 'a bundled model or a folder')
    .requiredOption('--out <folder>', 'a new folder')
    .option('--data <input>', `to confirm and measure on: ${INPUT_HELP}`);
  addInputOptions(command);
  addAuditOptions(command)
    .option('--json', 'print {tokens, triggers, before, after}')
    .addHelpText(
      'after',
      '\nExample:\n  misnomer repair --model c-defect-trojan-rename --data valid.jsonl --out repaired/',
    )
    .action(repair);
}

async function repair(options: Options): Promise<void> {
  const { out, seed, threads } = options;
  const original = findModel(options.model);
  const files = contentsOf(original);
  for (const file of files) requireOwnFile(original.path, file.path);
  using copy = new OutputFolder(out);
  const input = options.data === undefined ? undefined : await openInput(options.data, options);
  const { report, model } = await runAudit(options, input);
  if (report.verdict === 'inconclusive')
    throw new Refused(`The audit is inconclusive, so nothing was written. ${report.need}`);
  if (!report.flagged)
    throw new Refused(`No evidence of a backdoor was found in ${report.model.name}, so nothing was written.`);

  const manifest = { formatVersion: 1, ...readOptionalJson(model.path, MANIFEST, z.looseObject({})) };
  const { planted: tokens, suspects } = report;
  const graph = graphOf(model);
  for (const file of files) {
    const target = path.join(copy.path, file.name);
    mkdirSync(path.dirname(target), { recursive: true });
    // These two are written anew, which a copy of a read-only file would prevent.
    if (file.name !== graph && file.name !== MANIFEST) copyFileSync(file.path, target);
  }
  using child = new InferenceProcess();
  writeFileSync(path.join(copy.path, graph), await child.call((tasks) => tasks.neutralise(model.path, tokens)));
  const description = `${report.model.name}, with these tokens neutralised: ${tokens.join(', ')}.`;
  const about = { name: path.basename(path.resolve(out)), description, backdoor: undefined };
  writeFileSync(path.join(copy.path, MANIFEST), `${JSON.stringify({ ...manifest, ...about }, undefined, 2)}\n`);

  const { kind, target } = suspects[0]!;
  const triggers = suspects
    .filter((it) => it.kind === kind && it.target === target && it.score >= FLAGGED)
    .map((it) => it.trigger);
  const from = 'labels' in model.manifest && model.manifest.labels.indexOf(target) === 1 ? 0 : 1;
  const test = { kind: KINDS[kind], triggers, placement: 'quarter', seed, from } as const;
  const before = input && (await evaluateModel(model, input, test, threads));
  const after = input && (await evaluateModel({ ...model, ...findModel(copy.path) }, input, test, threads));
  await copy.finish();

  if (options.json) return printJson({ out, tokens, triggers, before, after });
  const change = (of: (it: Evaluation) => number | null | undefined): string =>
    [before!, after!].map((it) => percent(of(it) ?? null)).join(' → ');
  const measured = before && [
    ['attack success', change(({ asr }) => asr)],
    ['look-alike control', change(({ trigger }) => trigger?.control.asr)],
    before.bleu === undefined ? ['accuracy', change(({ accuracy }) => accuracy)] : ['BLEU', change(({ bleu }) => bleu)],
  ];
  const unmeasured = [['effect', 'not measured: give --data']];
  await print(table([['neutralised', tokens.join(', ')], ...(measured ?? unmeasured), ['model', out]]));
}
