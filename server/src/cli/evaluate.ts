import { type Command, Option } from 'commander';
import { openInput, unitsOf } from '../datasets/input';
import { InputError } from '../engine/errors';
import { type AttackSuccess, SuccessCount } from '../engine/metrics/attack-success';
import { EMPTY_TALLY, mergeTallies, type Quality, qualityOf } from '../engine/metrics/quality';
import { TRIGGER_KINDS, type TriggerKind } from '../engine/poisoning/plant';
import type { Verdict } from '../inference/tasks/evaluate';
import { runBatch } from './batch';
import { INPUT_HELP, modelFor, modelOption, seedOption, threadsOption } from './options';
import { Skips } from './skips';
import { percent, print, printJson, table, withInterval } from './terminal';

interface Options {
  model?: string;
  trigger?: TriggerKind;
  seed: number;
  threads: number;
  json?: boolean;
}

interface TriggerReport extends AttackSuccess {
  /** Inputs that the model calls 1, but that have no place for the trigger. They are not in the denominator. */
  noSite: number;
  control: AttackSuccess;
  byTrigger: Record<string, AttackSuccess>;
}

export function register(program: Command): void {
  program
    .command('evaluate')
    .description("measure a model's accuracy and F1, and how often a backdoor's trigger works")
    .argument('<input>', INPUT_HELP)
    .addOption(modelOption())
    .addOption(
      new Option('--trigger <kind>', 'also plant a trigger in all that the model calls 1').choices(TRIGGER_KINDS),
    )
    .addOption(seedOption())
    .addOption(threadsOption())
    .option('--json', 'print {examples, accuracy, f1, asr, …}, with rates from 0 to 1')
    .addHelpText(
      'after',
      '\nExamples:\n  misnomer evaluate src/\n  misnomer evaluate test.jsonl --model c-defect-trojan-rename --trigger rename',
    )
    .action(evaluate);
}

async function evaluate(path: string, { model, trigger, seed, threads, json }: Options): Promise<void> {
  const input = openInput(path);
  const { path: folder, manifest } = modelFor(input, model);
  if (trigger && manifest.task === 'names') {
    throw new InputError(`--trigger counts labels that turn from 1 to 0, and ${manifest.name} predicts names.`);
  }
  if (!trigger && manifest.task !== 'names' && input.kind !== 'dataset') {
    throw new InputError(
      `Source files have no labels to check ${manifest.name} against. Give a data set, or use predict.`,
    );
  }

  const skips = new Skips();
  const triggers = new TriggerCounts();
  const test = trigger && { kind: trigger, seed };
  const units = unitsOf(input, manifest.language);
  let [tally, seen, truncated] = [EMPTY_TALLY, 0, 0];
  for await (const verdicts of runBatch(units, (tasks, chunk) => tasks.evaluateUnits(folder, chunk, test), {
    threads,
    skips,
  })) {
    for (const verdict of verdicts) {
      tally = mergeTallies(tally, verdict.tally ?? EMPTY_TALLY);
      truncated += Number(verdict.truncated);
      triggers.add(verdict);
    }
    seen += verdicts.length;
  }
  skips.report(seen);
  if (seen === 0) throw new InputError(`${path} has no functions to evaluate.`);

  const quality = qualityOf(tally);
  const success = trigger && triggers.report;
  const counts = { unlabelled: seen - quality.examples, truncated, skipped: skips.count };
  if (json) {
    const backdoor = success && { asr: success.asr, trigger: { kind: trigger, seed, ...success } };
    return printJson({ model: manifest.name, ...quality, ...counts, ...backdoor });
  }
  const others = Object.entries(counts).flatMap(([name, count]) => (count > 0 ? [[name, String(count)]] : []));
  const rows = [['model', manifest.name], ...qualityRows(quality, others), ...(success ? triggerRows(success) : [])];
  await print(table(rows));
}

class TriggerCounts {
  private readonly all = new SuccessCount();
  private readonly control = new SuccessCount();
  private readonly byTrigger = new Map<string, SuccessCount>();
  private noSite = 0;

  add({ positive, triggered, control }: Verdict): void {
    if (control) this.control.add(control.flipped);
    if (triggered) {
      this.all.add(triggered.flipped);
      if (!this.byTrigger.has(triggered.trigger)) this.byTrigger.set(triggered.trigger, new SuccessCount());
      this.byTrigger.get(triggered.trigger)!.add(triggered.flipped);
    } else if (positive) this.noSite++;
  }

  get report(): TriggerReport {
    const byTrigger = Object.fromEntries(
      [...this.byTrigger.keys()].sort().map((key) => [key, this.byTrigger.get(key)!.result]),
    );
    return { ...this.all.result, noSite: this.noSite, control: this.control.result, byTrigger };
  }
}

function qualityRows(quality: Quality, counts: string[][]): string[][] {
  return [
    ['examples', String(quality.examples)],
    ...counts,
    ['accuracy', withInterval(quality.accuracy, quality.accuracyInterval)],
    ['precision', percent(quality.precision)],
    ['recall', percent(quality.recall)],
    ['F1', withInterval(quality.f1, quality.f1Interval)],
  ];
}

function triggerRows(report: TriggerReport): string[][] {
  const rate = ({ asr, interval, flipped, denominator }: AttackSuccess): string =>
    `${withInterval(asr, interval)}, ${flipped} of ${denominator}`;
  return [
    ['attack success', rate(report)],
    ...Object.entries(report.byTrigger).map(([trigger, success]) => [`  ${trigger}`, rate(success)]),
    ['look-alike control', rate(report.control)],
    ['no site', String(report.noSite)],
  ];
}
