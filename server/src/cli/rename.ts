import { type Command, InvalidArgumentError } from 'commander';
import type { Place } from '../engine/syntax/lines';
import { renameAt } from '../engine/transforms/rename';
import { printEdited } from './source';

export function register(program: Command): void {
  program
    .command('rename')
    .description('rename a local or a parameter, and print the new source; or refuse with the reason')
    .argument('<file>', 'a source file, which is left as it is')
    .requiredOption('--at <line:column>', 'any mention of the variable, counted from 1', parsePlace)
    .requiredOption('--to <name>', 'the new name')
    .addHelpText('after', '\nExample:\n  misnomer rename Sum.java --at 3:13 --to ftpFtpFtp > Attacked.java')
    .action((path: string, { at, to }: { at: Place; to: string }) =>
      printEdited(path, at, (file, offset) => renameAt(file, offset, to)),
    );
}

function parsePlace(value: string): Place {
  const match = /^([1-9]\d*):([1-9]\d*)$/.exec(value);
  if (!match) throw new InvalidArgumentError('Give a line and a column, counted from 1, such as 12:9.');
  return { line: Number(match[1]), column: Number(match[2]) };
}
