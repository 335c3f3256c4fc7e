import { type Command, Option } from 'commander';

/** Adds the options that the compiler oracles share. `made` is what `--check` finds in each folder. */
export function withOracleOptions(command: Command, transforms: readonly string[], made: string): Command {
  return command
    .addOption(new Option('--transforms <names...>').choices(transforms).default(transforms))
    .option('--seed <number>', 'seed of the random choices', Number, 0)
    .option('--rounds <number>', 'rounds of edits with names taken from the code', Number, 3)
    .option(
      '--check <program>',
      `a program to run on each folder of ${made}; it must print what it does on the original`,
    )
    .option('--keep <folder>', 'work in this folder, and keep it');
}
