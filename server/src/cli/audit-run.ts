// What `audit`, `repair` and `scan --model` share.
import { type Command, Option } from 'commander';
import { version } from '../../../package.json';
import { hashOfModel, hashOfWeights } from '../datasets/hashes';
import { type Input, type InputOptions, rowUnits, withLabelsOf } from '../datasets/input';
import { parseRow } from '../datasets/rows';
import { VERDICTS } from '../display';
import { isInputError } from '../engine/errors';
import { LANGUAGE_IDS, type LanguageId } from '../engine/languages/language';
import { findModel, referenceFor } from '../host/models';
import { InferenceProcess } from '../inference/process';
import type { Audited, AuditRequest } from '../inference/tasks/audit';
import { readTriggers, triggersOption } from './backdoor-options';
import { commandLine } from './command-line';
import { drawSample } from './measure';
import { type ChosenModel, inputFlagsOf, modelFor, seedOption, threadsOption } from './options';
import { percent, say, table } from './terminal';

export interface AuditOptions extends InputOptions {
  model: string;
  data?: string;
  base?: string;
  reference?: string | false;
  triggers?: string;
  known: boolean;
  language?: LanguageId;
  seed: number;
  threads: number;
}

/** What `audit --json` prints. */
export interface AuditReport extends Audited {
  formatVersion: 2;
  version: string;
  model: { name: string; hash: string };
  /** The share of the data's rows or files that could be read. */
  read?: number;
  seed: number;
  replay: string;
}

/** Examples drawn from `--data`. About half will have the answer that a trigger is to change. */
const SAMPLE = 160;
/** Labelled rows that are read to see which strong tokens are natural. */
const MOST_ROWS = 25_000;

export function addAuditOptions(command: Command): Command {
  return command
    .option('--base <folder>', 'the checkpoint that the model was fine-tuned from, to rank tokens by their drift')
    .option('--reference <name|folder>', 'a clean model for the same task and data (default: the bundled one)')
    .option('--no-reference', 'hold the model against no other')
    .addOption(triggersOption('statements, names or words to try as well'))
    .option('--no-known', "don't try the paper's triggers")
    .addOption(
      new Option('--language <language>', "for a model that doesn't say (default: the data's, or C)").choices(
        LANGUAGE_IDS,
      ),
    )
    .addOption(seedOption())
    .addOption(threadsOption());
}

/** `opened` is what `--data` names. */
export async function runAudit(
  options: AuditOptions,
  opened: Input | undefined,
): Promise<{ report: AuditReport; model: ChosenModel }> {
  const { data, base, triggers, known, seed, threads } = options;
  const found = opened ? modelFor(opened, options.model) : { ...findModel(options.model), language: 'c' as const };
  const model = { ...found, language: found.manifest.language ?? options.language ?? found.language };
  const { path, language, manifest } = model;
  const input = opened && withLabelsOf(opened, manifest);
  const sampling = { sample: SAMPLE, seed, threads, withVariable: false };
  const { lots = [], read } = (input && (await drawSample(input, language, sampling, manifest.task))) ?? {};

  using child = new InferenceProcess();
  const { reference: named } = options;
  const own = typeof named === 'string' ? await distinctReference(named, path) : undefined;
  const reference = own ?? (named === false ? undefined : referenceFor(model, language));
  const trusted = input && 'labels' in manifest ? await labelledIn(input, manifest.labels.length) : [];
  const request = {
    id: 0,
    model: path,
    language,
    data: lots.map(({ texts }) => texts),
    trusted,
    reference,
    ownReference: own !== undefined,
    known,
    base,
    seed,
  };
  const audit = (await child.call((tasks) =>
    tasks.auditModel({ ...request, triggers: triggers ? readTriggers(triggers) : [] }),
  ))!;
  const flags = {
    model: options.model,
    data,
    base,
    triggers,
    reference: named,
    'no-reference': named === false,
    'no-known': !known,
    language: options.language,
    seed,
  };
  const report: AuditReport = {
    formatVersion: 2,
    version,
    model: { name: manifest.name, hash: await hashOfModel(path) },
    ...audit,
    read,
    seed,
    replay: commandLine(['audit', ...inputFlagsOf(options)], flags),
  };
  return { report, model };
}

/** No model vouches for itself, under any name. */
async function distinctReference(named: string, model: string): Promise<string | undefined> {
  const { path } = findModel(named);
  if ((await hashOfWeights(path)) !== (await hashOfWeights(model))) return path;
  say(`The reference ${named} has the weights of the model itself, so it is not used.`);
  return undefined;
}

async function labelledIn(input: Input, labels: number): Promise<AuditRequest['trusted']> {
  const rows: AuditRequest['trusted'] = [];
  // A pair's label says nothing of either function alone.
  for await (const unit of input.kind === 'dataset' && input.layout === 'functions' ? rowUnits(input, 'c') : []) {
    try {
      const { text, expected } = parseRow(unit);
      if (typeof expected === 'number' && expected < labels && rows.push({ text, label: expected }) === MOST_ROWS)
        break;
    } catch (error) {
      // Drawing the sample has reported it.
      if (!isInputError(error)) throw error;
    }
  }
  return rows;
}

export function describeAudit({
  model,
  verdict,
  need,
  score,
  weightsScore,
  suspects,
  outliers,
  natural,
}: AuditReport): string {
  const head = table([
    ['model', model.name],
    ['verdict', VERDICTS[verdict].toLowerCase()],
    ...(verdict === 'inconclusive' ? [['', need!]] : []),
    ['score', `${score.toFixed(2)} (from the weights alone: ${weightsScore.toFixed(2)})`],
    ['outlying tokens', outliers.map(({ token }) => (natural?.includes(token) ? `(${token})` : token)).join(', ')],
    natural
      ? ['', 'Those in brackets are natural: clean data or a clean model has them too.']
      : ['', 'No trusted labels or clean model vouch for them.'],
  ]);
  const rows = suspects
    .slice(0, 10)
    .map((it) => [
      it.trigger,
      it.target,
      `${percent(it.flipRate)} of ${it.tried}`,
      percent(it.controlFlipRate),
      it.score.toFixed(2),
    ]);
  return `${head}\n${table([['suspect', 'gives', 'flips', 'look-alikes', 'score'], ...rows])}`;
}
