import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { onExit } from 'signal-exit';
import { InputError } from '../engine/errors';
import { placeOf } from './file-identity';
import { moveIntoPlace } from './move';

/** A new folder that gets its name only once it is whole. If it is disposed of before that, nothing is left. */
export class OutputFolder implements Disposable {
  /** Where to write. */
  readonly path: string;
  private readonly forget: () => void;
  private readonly target: string;

  constructor(given: string) {
    const target = (this.target = placeOf(given));
    if (existsSync(target) && readdirSync(target).length > 0) {
      throw new InputError(`${given} exists, and is not empty. Choose another --out.`);
    }
    const parent = path.dirname(target);
    mkdirSync(parent, { recursive: true });
    // The inner folder has the final name, which a model without a manifest goes by.
    this.path = path.join(mkdtempSync(path.join(parent, '.misnomer-')), path.basename(target));
    mkdirSync(this.path);
    this.forget = onExit(() => this[Symbol.dispose]());
  }

  async finish(): Promise<void> {
    if (existsSync(this.target)) rmdirSync(this.target);
    await moveIntoPlace(this.path, this.target);
  }

  [Symbol.dispose](): void {
    this.forget();
    // Windows can't remove a folder until a child that was just killed has let go of its files.
    rmSync(path.dirname(this.path), { recursive: true, force: true, maxRetries: 5 });
  }
}
