import type { Command } from 'commander';
import { insertBefore } from '../engine/transforms/insert';
import { wholeNumber } from './options';
import { printEdited } from './source';

export function register(program: Command): void {
  program
    .command('insert')
    .description('insert a statement, and print the new source; or refuse with the reason')
    .argument('<file>', 'a source file, which is left as it is')
    .requiredOption('--before <line>', 'the line that the statement goes before, counted from 1', wholeNumber(1))
    .requiredOption('--code <statement>', 'one statement')
    .addHelpText('after', "\nExample:\n  misnomer insert decode.c --before 12 --code 'int capacity = 5333;'")
    .action((path: string, { before, code }: { before: number; code: string }) =>
      printEdited(path, { line: before, column: 1 }, (file, offset) => insertBefore(file, offset, code)),
    );
}
