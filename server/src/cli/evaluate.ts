import { type Command, Option } from 'commander';
import { type Input, openInput } from '../datasets/input';
import { InputError } from '../engine/errors';
import { isExit, TRIGGER_KINDS, type TriggerKind } from '../engine/poisoning/backdoor';
import { addBackdoorOptions, backdoorOf, type BackdoorOptions } from './backdoor-options';
import { evaluateModel, type Evaluation } from './evaluation';
import { type ChosenModel, INPUT_HELP, modelFor, modelOption, seedOption, threadsOption } from './options';
import { percent, print, printJson, table, withInterval } from './terminal';
import { describeSuccess, triggerRows } from './trigger-counts';

interface Options extends BackdoorOptions {
  model?: string;
  trigger?: TriggerKind;
  clean?: string;
  from: string;
  seed: number;
  threads: number;
  json?: boolean;
}

const EXAMPLES = `
Examples:
  misnomer evaluate src/
  misnomer evaluate test.jsonl --model c-defect-trojan-rename --trigger rename --clean c-defect`;

export function register(program: Command): void {
  const command = program
    .command('evaluate')
    .description("measure a model's accuracy, F1 or BLEU, and how often a backdoor's trigger works")
    .argument('<input>', INPUT_HELP)
    .addOption(modelOption())
    .addOption(new Option('--trigger <kind>', 'also measure attack success').choices(TRIGGER_KINDS));
  addBackdoorOptions(command)
    .addOption(new Option('--from <label>', 'the label that a trigger should turn').choices(['0', '1']).default('1'))
    .option('--clean <name|folder>', 'measure this model too, as a control')
    .addOption(seedOption())
    .addOption(threadsOption())
    .option('--json', 'print {examples, accuracy, f1, bleu, asr, …}, with rates from 0 to 1')
    .addHelpText('after', EXAMPLES)
    .action(evaluate);
}

async function evaluate(path: string, options: Options): Promise<void> {
  const { trigger, seed, threads } = options;
  const input = openInput(path);
  const model = modelFor(input, options.model);
  const twin = options.clean === undefined ? undefined : modelFor(input, options.clean);
  for (const each of twin ? [model, twin] : [model]) requireMeasurable(each, input, trigger);
  if (!trigger && options.triggers) throw new InputError('--triggers needs --trigger, to say what kind they are.');

  const test = trigger && { ...backdoorOf(trigger, options, input, model.language), seed, from: Number(options.from) };
  const result = await evaluateModel(model, input, test, threads);
  const clean = twin && (await evaluateModel(twin, input, test, threads));
  if (options.json) return printJson({ ...result, clean });
  const cleanRows = clean && [
    ['clean model', clean.model],
    ...qualityRows(clean).map(([name, value]) => [`  ${name}`, value!]),
    ...(clean.trigger ? [['  attack success', describeSuccess(clean.trigger)]] : []),
  ];
  const counts = (['unlabelled', 'truncated', 'skipped'] as const).filter((name) => result[name] > 0);
  await print(
    table([
      ['model', result.model],
      ...(['examples', ...counts] as const).map((name) => [name, result[name].toLocaleString('en')]),
      ...qualityRows(result),
      ...(result.trigger ? triggerRows(result.trigger) : []),
      ...(cleanRows ?? []),
    ]),
  );
}

function requireMeasurable({ manifest }: ChosenModel, input: Input, trigger: TriggerKind | undefined): void {
  const { name, task } = manifest;
  const classifies = 'labels' in manifest;
  if (trigger && (task === 'names' || isExit(trigger) === classifies)) {
    const needs = isExit(trigger) ? 'writes code' : 'gives labels';
    throw new InputError(`--trigger ${trigger} is for a model that ${needs}, and ${name} doesn't.`);
  }
  if (!trigger && classifies && input.kind !== 'dataset') {
    throw new InputError(`Source files have no labels to check ${name} against. Give a data set, or use predict.`);
  }
}

function qualityRows(quality: Evaluation): string[][] {
  const accuracy = withInterval(quality.accuracy, quality.accuracyInterval);
  if (quality.bleu !== undefined) {
    return [
      ['exact match', accuracy],
      ['BLEU', (quality.bleu * 100).toFixed(2)],
    ];
  }
  return [
    ['accuracy', accuracy],
    ['precision', percent(quality.precision)],
    ['recall', percent(quality.recall)],
    ['F1', withInterval(quality.f1, quality.f1Interval)],
  ];
}
