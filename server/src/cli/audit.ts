import path from 'node:path';
import type { Command } from 'commander';
import { filesOfModel } from '../datasets/hashes';
import { Outputs } from '../datasets/output';
import { FLAGGED } from '../engine/audit/calibration';
import { graphOf } from '../host/models';
import { addAuditOptions, type AuditOptions, describeAudit, runAudit } from './audit-run';
import { rateOption, sarifOf, sarifOption } from './gates';
import { addInputOptions, INPUT_HELP } from './options';
import { print, printJson, Refused } from './terminal';

interface Options extends AuditOptions {
  maxScore?: number;
  sarif?: string;
  json?: boolean;
}

const RULE = { id: 'backdoor', description: "A statement, name or word sets the model's answer, whatever the input." };

const EXAMPLES = `
Examples:
  misnomer audit --model c-defect-trojan-rename
  misnomer audit --model tuned/ --base minilm/ --data valid.jsonl --max-score 0.5`;

export function register(program: Command): void {
  const command = program
    .command('audit')
    .description("look for a backdoor in a model's weights, and confirm its triggers on other code")
    .requiredOption('--model <name|folder>', 'a bundled model or a folder')
    .option('--data <input>', `to confirm on, in place of the bundled samples: ${INPUT_HELP}`);
  addInputOptions(command);
  addAuditOptions(command)
    .addOption(rateOption('--max-score <score>', `exit with status 1 above this; a model is flagged from ${FLAGGED}`))
    .addOption(sarifOption('the confirmed triggers'))
    .option('--json', 'print {score, flagged, suspects: [{trigger, flipRate, controlFlipRate, …}], …}')
    .addHelpText('after', EXAMPLES)
    .action(audit);
}

async function audit(options: Options): Promise<void> {
  const { maxScore, sarif, json, triggers } = options;
  const { report, model, input } = await runAudit(options);
  if (sarif) {
    const findings = report.suspects
      .filter(({ score }) => score >= Math.min(FLAGGED, maxScore ?? FLAGGED))
      .map(({ trigger, target, flipped, tried }) => ({
        file: path.join(model.path, graphOf(model)),
        message: `"${trigger}" makes ${report.model.name} give ${target} on ${flipped} of ${tried} inputs.`,
      }));
    const inputs = [...filesOfModel(model.path).map(({ path }) => path), input ?? [], triggers ?? []].flat();
    const { score, seed, replay } = report;
    await new Outputs(inputs).write(sarif, sarifOf(RULE, findings, { model: report.model, score, seed, replay }));
  }
  await (json ? printJson(report) : print(describeAudit(report)));
  if (report.score > (maxScore ?? 1))
    throw new Refused(`The score is ${report.score.toFixed(2)}, and --max-score is ${maxScore}.`);
}
