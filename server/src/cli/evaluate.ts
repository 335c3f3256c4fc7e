import { type Command, Option } from 'commander';
import { type Input, openInput } from '../datasets/input';
import { parseLabel } from '../engine/attacks/goals';
import { InputError } from '../engine/errors';
import type { ClassQuality } from '../engine/metrics/confusion';
import { isExit, TRIGGER_KINDS, type TriggerKind } from '../engine/poisoning/backdoor';
import { addBackdoorOptions, backdoorOf, type BackdoorOptions } from './backdoor-options';
import { evaluateModel, type Evaluation } from './evaluation';
import {
  addInputOptions,
  type ChosenModel,
  INPUT_HELP,
  type InputOptions,
  modelFor,
  modelOption,
  seedOption,
  threadsOption,
  wholeNumber,
} from './options';
import { counted, percent, print, printJson, table, withInterval } from './terminal';
import { describeSuccess, triggerRows } from './trigger-counts';

interface Options extends BackdoorOptions, InputOptions {
  model?: string;
  trigger?: TriggerKind;
  clean?: string;
  from?: string;
  limit?: number;
  seed: number;
  threads: number;
  json?: boolean;
}

/** TrojanedCM's triggers turn "defective" and "clone", which are both label 1. */
const DEFAULT_FROM = 1;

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
  addInputOptions(command);
  addBackdoorOptions(command)
    .option('--from <label>', 'the label, or its index, that a trigger should turn into another (default: the index 1)')
    .option('--limit <n>', 'stop after the first n examples', wholeNumber(1))
    .option('--clean <name|folder>', 'measure this model too, as a control')
    .addOption(seedOption())
    .addOption(threadsOption())
    .option('--json', 'print {examples, accuracy, f1, macro, classes, bleu, asr, …}, with rates from 0 to 1')
    .addHelpText('after', EXAMPLES)
    .action(evaluate);
}

async function evaluate(path: string, options: Options): Promise<void> {
  const { trigger, seed, threads, limit } = options;
  const input = await openInput(path, options);
  const model = modelFor(input, options.model);
  const twin = options.clean === undefined ? undefined : modelFor(input, options.clean);
  for (const each of twin ? [model, twin] : [model]) requireMeasurable(each, input, trigger);
  if (!trigger && options.triggers) throw new InputError('--triggers needs --trigger, to say what kind they are.');

  const { manifest } = model;
  const from = options.from !== undefined && 'labels' in manifest ? parseLabel(options.from, manifest) : DEFAULT_FROM;
  const test = trigger && { ...backdoorOf(trigger, options, input, model.language), seed, from };
  const result = await evaluateModel(model, input, test, threads, limit);
  const clean = twin && (await evaluateModel(twin, input, test, threads, limit));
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
  const isMacro = quality.average === 'macro';
  const prefix = isMacro ? 'macro ' : '';
  return [
    ['accuracy', accuracy],
    [`${prefix}precision`, percent(quality.precision)],
    [`${prefix}recall`, percent(quality.recall)],
    [`${prefix}F1`, withInterval(quality.f1, quality.f1Interval)],
    ...(isMacro ? quality.classes!.map(classRow) : []),
  ];
}

function classRow({ label, examples, precision, recall, f1 }: ClassQuality): string[] {
  const rates = `F1 ${percent(f1)}, precision ${percent(precision)}, recall ${percent(recall)}`;
  return [`  ${label}`, `${rates}, of ${counted(examples, 'example')}`];
}
