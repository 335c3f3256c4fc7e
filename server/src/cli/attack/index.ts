import { type Command, InvalidArgumentError, Option } from 'commander';
import { openInput } from '../../datasets/input';
import { INPUT_HELP, modelFor, modelOption } from '../options';
import { planOutputs } from '../outputs';
import { addAttackOptions, type AttackOptions, withMethod } from './options';
import { addVerdictOptions, conclude, plannedIn, type VerdictOptions } from './outcome';
import { runAttack, type Shard } from './run';

interface Options extends AttackOptions, VerdictOptions {
  model?: string;
}

const EXAMPLES = `
Examples:
  misnomer attack src/ --out attack/
  misnomer attack src/ --method search --target delete --out attack/
  misnomer attack test.jsonl --method search --edits all --max-success 50% --out attack/

Run the same command again to go on after an interruption.`;

export function register(program: Command): void {
  const command = program
    .command('attack')
    .description("edit each function without changing its meaning, and measure what that does to a model's answers")
    .argument('<input>', INPUT_HELP)
    .requiredOption('--out <folder>', 'where to write report.html, results.jsonl and summary.json')
    .addOption(modelOption());
  addAttackOptions(command).addOption(
    new Option('--shard <i/n>', 'do one of n shares of the work, for `merge`; count from 0 or 1').argParser(parseShard),
  );
  addVerdictOptions(command)
    .addHelpText('after', EXAMPLES)
    .action((given: string, options: Options) => attack(given, withMethod(options, options.maxSuccess !== undefined)));
}

async function attack(given: string, options: Options): Promise<void> {
  const input = await openInput(given, options);
  const model = modelFor(input, options.model);
  const outputs = planOutputs(options, [input], { named: [options.sarif], derived: plannedIn(options.out) });
  await conclude(await runAttack(input, model, options.model, options, outputs), options);
}

function parseShard(value: string): Shard {
  const [, index, count] = (/^(\d{1,6})\/([1-9]\d{0,5})$/.exec(value) ?? []).map(Number);
  if (index === undefined || index > count!) throw new InvalidArgumentError('Give a share and a total, such as 2/8.');
  return { index: index % count!, count: count! };
}
