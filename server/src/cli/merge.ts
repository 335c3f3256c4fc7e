import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import * as z from 'zod';
import { ATTACK_FORMAT, type AttackResult, precedes, readResults, type ShardResult } from '../datasets/attack-results';
import { readText } from '../datasets/text';
import { InputError } from '../engine/errors';
import {
  addVerdictOptions,
  conclude,
  filesIn,
  type Material,
  plannedIn,
  type VerdictOptions,
  writeOutcome,
} from './attack/outcome';
import { lockFolder } from './lock';
import { planOutputs } from './outputs';
import { Skips } from './skips';

type Stored = Required<Material> & { folder: string; examples: number };

const storedSchema = z.looseObject({
  formatVersion: z.literal(ATTACK_FORMAT),
  examples: z.int(),
  shard: z.object({ index: z.int(), count: z.int().positive() }),
  settings: z.looseObject({ model: z.looseObject({}), input: z.looseObject({}) }),
  unreadable: z.object({ count: z.int(), first: z.array(z.looseObject({ chunk: z.int() })) }),
  words: z.array(z.string()),
  tokens: z.looseObject({ tokens: z.array(z.string()) }),
});

export function register(program: Command): void {
  const command = program
    .command('merge')
    .description('join the shards of an attack into the results that one run would give')
    .argument('<shards...>', 'the --out folder of each shard')
    .requiredOption('--out <folder>', 'where to write report.html, results.jsonl and summary.json');
  addVerdictOptions(command).addHelpText('after', '\nExample:\n  misnomer merge shards/* --out attack/').action(merge);
}

async function merge(folders: string[], options: VerdictOptions & { out: string }): Promise<void> {
  const shards = folders.map(readShard).sort((a, b) => a.shard.index - b.shard.index);
  requireWhole(shards);
  const inputs = folders.flatMap((folder) => Object.values(filesIn(folder)));
  const outputs = planOutputs(options, inputs, { named: [options.sarif], derived: plannedIn(options.out) });
  const files = filesIn(options.out);
  await using _lock = await lockFolder(options.out);

  const { settings, methodNamed, words, tokens } = shards[0]!;
  let lastChunk = Infinity;
  let last: AttackResult | undefined;
  await outputs.write(files.results, lines());
  const skips = new Skips();
  const listed = shards.flatMap(({ unreadable }) => unreadable.first).sort((a, b) => a.chunk! - b.chunk!);
  const reached = listed.filter(
    (skip) => skip.chunk! < lastChunk || (skip.chunk === lastChunk && precedes(skip, last!)),
  );
  skips.add(reached.map((skip) => ({ ...skip, chunk: undefined })));
  // A shard's skips past those that it lists come later still.
  for (const { unreadable } of shards) {
    if (reached.includes(unreadable.first.at(-1)!)) skips.count += unreadable.count - unreadable.first.length;
  }
  await conclude(
    await writeOutcome(
      files.results,
      { settings, methodNamed, words, tokens, unreadable: skips },
      options.out,
      outputs,
    ),
    options,
  );

  async function* lines(): AsyncGenerator<string> {
    let left = settings.limit ?? Infinity;
    for await (const { chunk, ...result } of inOrder(shards)) {
      if (left > 0) yield `${JSON.stringify(result)}\n`;
      if (--left === 0) [lastChunk, last] = [chunk, result];
    }
  }
}

function readShard(folder: string): Stored {
  const { shard: file, results } = filesIn(folder);
  if (!existsSync(file) || !existsSync(results)) {
    throw new InputError(`${folder} holds no finished shard. Run \`misnomer attack --shard\` there, or let it finish.`);
  }
  try {
    const stored: unknown = JSON.parse(readText(file));
    storedSchema.parse(stored);
    return { ...(stored as Stored), folder };
  } catch {
    throw new InputError(`${file} is not a shard that this version can read.`);
  }
}

function requireWhole(shards: Stored[]): void {
  const first = shards[0]!;
  // Machines may keep the same model and input under different paths.
  const essentials = ({ settings, shard, words }: Stored): Record<string, unknown> => ({
    ...{ ...settings, replay: undefined, model: settings.model.hash, input: settings.input.hash },
    ...{ names: [settings.names.strategy, words], 'number of shards': shard.count },
    columns: settings.input.columns,
    control: settings.replay.includes(' --no-control '),
  });
  for (const [at, other] of shards.entries()) {
    const [ours, theirs] = [essentials(first), essentials(other)];
    const differing = Object.keys({ ...ours, ...theirs }).filter(
      (key) => JSON.stringify(ours[key]) !== JSON.stringify(theirs[key]),
    );
    if (differing.length > 0)
      throw new InputError(`${first.folder} and ${other.folder} differ in: ${differing.join(', ')}.`);
    const previous = shards[at - 1];
    if (previous?.shard.index === other.shard.index) {
      throw new InputError(`${previous.folder} and ${other.folder} are the same shard.`);
    }
  }
  const { count } = first.shard;
  const present = new Set(shards.map(({ shard }) => shard.index));
  const missing = [...Array(count).keys()].filter((index) => !present.has(index));
  const names = missing
    .slice(0, 20)
    .map((index) => (index === 0 ? `0/${count} (or ${count}/${count})` : `${index}/${count}`));
  if (missing.length > 0)
    throw new InputError(`${missing.length} of ${count} shards are missing: ${names.join(', ')}.`);
}

/** Shards took chunks in turn, so reading them in turn restores the input's order. */
async function* inOrder(shards: Stored[]): AsyncGenerator<ShardResult> {
  const streams = shards.map(
    ({ folder }) => readResults(filesIn(folder).results) as AsyncGenerator<ShardResult, undefined>,
  );
  const heads = await Promise.all(streams.map(async (stream) => (await stream.next()).value));
  const counts = shards.map(() => 0);
  while (heads.some(Boolean)) {
    const next = Math.min(...heads.map((head) => head?.chunk ?? Infinity));
    const at = heads.findIndex((head) => head && !(head.chunk > next));
    do {
      yield heads[at]!;
      counts[at]!++;
      heads[at] = (await streams[at]!.next()).value;
    } while (heads[at]?.chunk === next);
  }
  const cut = shards.find(({ examples }, at) => examples !== counts[at]);
  if (cut) throw new InputError(`${filesIn(cut.folder).results} doesn't have the ${cut.examples} results that it had.`);
}
