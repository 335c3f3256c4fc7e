import { statsOf } from '../datasets/file-identity';
import { readTree } from '../datasets/tree';
import { filesOf, type Input } from '../datasets/input';
import { Outputs, type Plan } from '../datasets/output';
import { filesOfModel } from '../datasets/hashes';
import { unlessRefused } from '../engine/errors';
import { findModel } from '../host/models';
import { packageFile } from '../host/package';

/** The options, of any command, that name a model or another thing to read. */
const MODELS = ['model', 'base', 'reference', 'surrogate'];
const FILES = ['data', 'corpus', 'counts', 'triggers'];

/** Plans a command's files. Whatever its options name is an input, beside those that it gives here. */
export function planOutputs(
  options: object,
  inputs: (Input | string | undefined)[],
  files: Omit<Plan, 'inputs'>,
): Outputs {
  const valuesOf = (names: string[]): string[] =>
    Object.entries(options).flatMap(([name, value]) =>
      names.includes(name) && typeof value === 'string' ? value : [],
    );
  const given = inputs.flatMap(pathsOf);
  const models = valuesOf(MODELS).flatMap(pathsOfModel);
  return new Outputs({
    inputs: [packageFile('models'), ...given, ...models, ...valuesOf(FILES).flatMap(filesUnder)],
    ...files,
  });
}

export function pathsOf(input: Input | string | undefined): string[] {
  return typeof input === 'object' ? filesOf(input).map(({ path }) => path) : input === undefined ? [] : [input];
}

/** Its folder, and its files too, since those may be links into a cache. A base checkpoint is no model of ours. */
export function pathsOfModel(named: string): string[] {
  const folder = unlessRefused(() => findModel(named))?.path;
  return folder === undefined ? [named] : [folder, ...filesOfModel(folder).map(({ path }) => path)];
}

function filesUnder(given: string): string[] {
  return statsOf(given)?.isDirectory() ? readTree(given, {}).sources.map(({ path }) => path) : [given];
}
