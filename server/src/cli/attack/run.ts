import { precedes } from '../../datasets/attack-results';
import { type Input, unitsOf, withLabelsOf } from '../../datasets/input';
import type { Outputs } from '../../datasets/output';
import { chunksOf, type Unit } from '../../datasets/units';
import type { Recipe } from '../../engine/attacks/strata';
import { digestOf } from '../../engine/digest';
import { InputError } from '../../engine/errors';
import { mapInPool } from '../../inference/pool';
import { lockFolder } from '../lock';
import { chooseNames, tokensOfModel } from '../name-options';
import type { ChosenModel } from '../options';
import { Progress } from '../progress';
import { counted, say } from '../terminal';
import { type Identity, Journal } from './journal';
import type { AttackOptions } from './options';
import { type Finished, filesIn, writeOutcome } from './outcome';
import { recipesOf } from './recipes';
import { type Settings, settingsOf } from './settings';

export const PROGRESS_STYLES = ['bar', 'json'] as const;

/** A line on stderr, with `--progress json`. Other lines there are messages. */
interface ProgressLine {
  /** From 0 to 1. */
  fraction: number;
  /** Examples finished, those of an earlier, interrupted run included. */
  done: number;
}

/** Takes each chunk whose number leaves `index` when divided by `count`. */
export interface Shard {
  index: number;
  count: number;
}

export interface RunOptions {
  out: string;
  limit?: number;
  shard?: Shard;
  threads: number;
  progress: (typeof PROGRESS_STYLES)[number];
  /** The user chose the method. A gate on merged shards needs to know. */
  methodNamed?: boolean;
  restart?: boolean;
  restartIfChanged?: boolean;
}

/** Little is lost to a kill, and small inputs still use every core. */
const CHUNK = { rows: 16, files: 2 };

/** Attacks an input, or goes on with an interrupted run, and writes its files. They must be among the planned outputs. */
export async function runAttack(
  input: Input,
  model: ChosenModel,
  named: string | undefined,
  options: AttackOptions,
  outputs: Outputs,
): Promise<Finished> {
  const { out, shard } = options;
  await using _lock = await lockFolder(out);
  const names = await chooseNames(options, model.path, model.language);
  const recipes = await recipesOf(options, names, model);
  const settings = await settingsOf({ input, model, named, names, attack: recipes[0]! }, options);
  const restart = options.restart ? 'always' : options.restartIfChanged ? 'if-changed' : 'never';
  using journal = new Journal(out, identityOf(settings, recipes, shard), outputs, restart);
  if (journal.done.examples > 0) say(`Resuming after ${counted(journal.done.examples, 'example')}.`);
  await attackRest(withLabelsOf(input, model.manifest), model, recipes, journal, options);

  const { skips, done } = journal;
  // A shard may well get nothing, and `merge` still needs to hear from it.
  const empty = done.examples === 0 && !shard;
  if (empty) journal.discard();
  skips.report(empty ? 0 : 1);
  if (empty) throw new InputError(`${input.path} has no functions to attack.`);
  if (done.chunks === 0) await journal.append({ results: [], skips: [] });

  const { tokens, norms, frequencies, drift } = await tokensOfModel(model);
  const material = {
    settings,
    shard,
    methodNamed: options.methodNamed,
    unreadable: skips,
    words: recipes[0]!.naming.words,
  };
  const statistics = { tokens, norms: Array.from(norms!), frequencies, drift };
  const finished = await writeOutcome(journal.path, { ...material, tokens: statistics }, out, outputs);
  await journal.finish(filesIn(out).results);
  return finished;
}

function identityOf({ version, model, input, ...options }: Settings, recipes: Recipe[], shard?: Shard): Identity {
  const settings = digestOf(JSON.stringify([options, recipes, shard]));
  return { settings, input: `${input.path} ${input.hash}`, model: model.hash, "Misnomer's version": version };
}

/** Attacks what the journal doesn't have yet, and adds it in the input's order. */
async function attackRest(
  input: Input,
  model: ChosenModel,
  recipes: Recipe[],
  journal: Journal,
  { limit = Infinity, shard, threads, progress }: RunOptions,
): Promise<void> {
  const { done } = journal;
  if (done.examples >= limit) return;
  using bar = progress === 'bar' ? new Progress() : undefined;

  async function* remaining(finished: number): AsyncGenerator<{ chunk: number; units: Unit[] }> {
    const size = input.kind === 'dataset' ? CHUNK.rows : CHUNK.files;
    let chunk = 0;
    for await (const units of chunksOf(unitsOf(input, model.language), size)) {
      if ((!shard || chunk % shard.count === shard.index) && finished-- <= 0) yield { chunk, units };
      chunk++;
    }
  }
  const batches = mapInPool(
    remaining(done.chunks),
    async (tasks, { chunk, units }) => ({
      ...(await tasks.attackUnits(model.path, units, recipes, limit)),
      chunk,
      read: units.at(-1)!.fraction,
    }),
    threads,
  );
  for await (const { results, skips, chunk, read } of batches) {
    const marked = <T>(items: T[]): T[] => (shard ? items.map((item) => ({ ...item, chunk })) : items);
    const last = results[limit - done.examples - 1];
    const reached = last ? skips.filter((skip) => precedes(skip, last)) : skips;
    await journal.append({ results: marked(results.slice(0, limit - done.examples)), skips: marked(reached) });
    const line: ProgressLine = { fraction: Math.max(read, done.examples / limit), done: done.examples };
    if (bar) bar.update(line.fraction, counted(line.done, 'example'));
    else process.stderr.write(`${JSON.stringify(line)}\n`);
    if (done.examples === limit) return;
  }
}
