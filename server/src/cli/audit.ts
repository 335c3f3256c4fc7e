import path from 'node:path';
import type { Command } from 'commander';
import { openInput } from '../datasets/input';
import { FLAGGED } from '../engine/audit/calibration';
import { graphOf } from '../host/models';
import { addAuditOptions, type AuditOptions, describeAudit, runAudit } from './audit-run';
import { coverageOption, enforce, gateOf, type GateOptions, rateOption, tooLittleRead } from './gates';
import { addInputOptions, INPUT_HELP } from './options';
import { planOutputs } from './outputs';
import { sarifOf, sarifOption } from './sarif';
import { print, printJson } from './terminal';

interface Options extends AuditOptions, GateOptions {
  maxScore?: number;
  sarif?: string;
  json?: boolean;
}

const RULE = {
  id: 'backdoor',
  name: 'ModelBackdoor',
  description: "A statement, name or word sets the model's answer, whatever the input.",
  help: "Don't ship the model. Look for the trigger in its training data with `misnomer scan`, and train it again without those rows.",
};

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
    .addOption(
      rateOption(
        '--max-score <score>',
        `exit with status 1 above this, or if inconclusive; a model is flagged from ${FLAGGED}`,
      ),
    )
    .addOption(coverageOption())
    .addOption(sarifOption('the confirmed triggers'))
    .option('--json', 'print {verdict, score, flagged, suspects: [{trigger, flipRate, controlFlipRate, …}], …}')
    .addHelpText('after', EXAMPLES)
    .action(audit);
}

async function audit(options: Options): Promise<void> {
  const { maxScore, sarif, json, data } = options;
  const input = data === undefined ? undefined : await openInput(data, options);
  const outputs = planOutputs({ ...options, data: undefined }, [input], { named: [sarif] });
  const { report, model } = await runAudit(options, input);
  const { score, need, read, seed, replay } = report;
  const measured = `The score is ${score.toFixed(2)}, and --max-score is ${maxScore}.`;
  const isPast = score > (maxScore ?? 1);
  const lacks = isPast ? [] : [need, read !== undefined && tooLittleRead(read, options)];
  const gate = maxScore === undefined ? undefined : gateOf({ isPast, measured }, lacks);
  if (sarif) {
    const findings = report.suspects
      .filter((suspect) => suspect.score >= Math.min(FLAGGED, maxScore ?? FLAGGED))
      .map(({ trigger, target, flipped, tried }) => ({
        file: path.join(model.path, graphOf(model)),
        subject: trigger,
        message: `"${trigger}" makes ${report.model.name} give ${target} on ${flipped} of ${tried} inputs.`,
      }));
    const properties = { model: report.model, verdict: report.verdict, score, seed, replay };
    await outputs.write(sarif, sarifOf({ rule: RULE, category: [report.model.name], gate, properties }, findings));
  }
  await (json ? printJson({ ...report, gate }) : print(describeAudit(report)));
  enforce(gate);
}
