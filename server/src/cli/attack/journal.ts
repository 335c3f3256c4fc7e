import { closeSync, existsSync, openSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { ATTACK_FORMAT, type AttackResult } from '../../datasets/attack-results';
import { moveIntoPlace } from '../../datasets/move';
import type { Outputs } from '../../datasets/output';
import { readText } from '../../datasets/text';
import type { Batch } from '../../datasets/units';
import { InputError } from '../../engine/errors';
import { Skips } from '../skips';
import { filesIn } from './outcome';

const checkpointSchema = z.object({
  formatVersion: z.literal(ATTACK_FORMAT),
  identity: z.record(z.string(), z.string()),
  chunks: z.int(),
  examples: z.int(),
  /** The length of the results when this was written. What follows is from a chunk that was cut short. */
  bytes: z.int(),
  skips: z.object({
    count: z.int(),
    first: z.array(
      z.object({ file: z.string(), line: z.int().optional(), reason: z.string(), chunk: z.int().optional() }),
    ),
  }),
});
type Checkpoint = z.infer<typeof checkpointSchema>;

/** What must be the same for a run to go on from another, each part under the name that a message gives it. */
export type Identity = Checkpoint['identity'];

/** When an unfinished run in the folder is discarded. With `never`, one that differs from this run is refused. */
export type Restart = 'always' | 'if-changed' | 'never';

/** The results of a run in progress. A kill at any moment loses only the chunks that were being worked on. */
export class Journal implements Disposable {
  readonly skips = new Skips();
  /** The results so far. */
  readonly path: string;
  private readonly checkpointPath: string;
  private readonly checkpoint: Checkpoint;
  private descriptor: number | undefined;

  constructor(
    folder: string,
    identity: Identity,
    private readonly outputs: Outputs,
    restart: Restart,
  ) {
    ({ unfinished: this.path, checkpoint: this.checkpointPath } = filesIn(folder));
    const earlier = restart === 'always' ? undefined : this.earlierCheckpoint(identity, restart);
    const { skips } = this;
    this.checkpoint = { formatVersion: ATTACK_FORMAT, identity, chunks: 0, examples: 0, bytes: 0, ...earlier, skips };
    Object.assign(skips, earlier?.skips);
  }

  get done(): Readonly<Pick<Checkpoint, 'chunks' | 'examples'>> {
    return this.checkpoint;
  }

  async append({ results, skips }: Batch<AttackResult>): Promise<void> {
    const { checkpoint } = this;
    if (this.descriptor === undefined) {
      await this.save();
      this.descriptor = openSync(this.path, 'a');
      // By its path: Windows can't truncate a file through a descriptor that appends.
      truncateSync(this.path, checkpoint.bytes);
    }
    const bytes = Buffer.from(results.map((result) => `${JSON.stringify(result)}\n`).join(''));
    writeFileSync(this.descriptor, bytes);
    this.skips.add(skips);
    checkpoint.chunks++;
    checkpoint.examples += results.length;
    checkpoint.bytes += bytes.length;
    await this.save();
  }

  /** Gives the results their final name. */
  async finish(file: string): Promise<void> {
    this[Symbol.dispose]();
    await moveIntoPlace(this.path, file);
    this.discard();
  }

  discard(): void {
    this[Symbol.dispose]();
    for (const file of [this.path, this.checkpointPath]) rmSync(file, { force: true });
  }

  [Symbol.dispose](): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    this.descriptor = undefined;
  }

  private save(): Promise<void> {
    return this.outputs.write(this.checkpointPath, JSON.stringify(this.checkpoint));
  }

  private earlierCheckpoint(identity: Identity, restart: Restart): Checkpoint | undefined {
    if (!existsSync(this.checkpointPath)) return undefined;
    const unusable = (problem: string): undefined => {
      if (restart === 'never') throw new InputError(`${problem} Add --restart to discard it, or choose another --out.`);
    };
    let earlier: Checkpoint;
    try {
      earlier = checkpointSchema.parse(JSON.parse(readText(this.checkpointPath)));
    } catch {
      return unusable(`${this.checkpointPath} is not a checkpoint that this version can read.`);
    }
    const changed = Object.keys(identity).filter((part) => identity[part] !== earlier.identity[part]);
    if (changed.length > 0) {
      return unusable(`${path.dirname(this.path)} holds an unfinished run that differs in: ${changed.join(', ')}.`);
    }
    const length = statSync(this.path, { throwIfNoEntry: false })?.size ?? 0;
    return length >= earlier.bytes ? earlier : undefined;
  }
}
