import { type Command, InvalidArgumentError, Option } from 'commander';
import { EDIT_KINDS, type EditKind } from '../../engine/attacks/candidates';
import { rateOption } from '../gates';
import { addNameOptions, type NameOptions } from '../name-options';
import { addInputOptions, seedOption, threadsOption, wholeNumber } from '../options';
import { METHODS, RANDOM_TARGET, type RecipeOptions, SEARCH_BUDGET } from './recipes';
import { PROGRESS_STYLES, type RunOptions } from './run';

export type AttackOptions = RecipeOptions & NameOptions & RunOptions;

/** The options of one attack, which `compare` has too. */
export function addAttackOptions(command: Command): Command {
  command
    .addOption(
      new Option(
        '--method <method>',
        'strata guesses, search learns from each answer, and random is the control (default: strata, or search for a gate)',
      ).choices(METHODS),
    )
    .addOption(
      new Option('--edits <kinds>', `all, or some of ${EDIT_KINDS.join(', ')}`)
        .argParser(parseEdits)
        .default(['rename'], 'rename'),
    )
    .option('--target <word|label>', `what to make the model predict; ${RANDOM_TARGET} draws a word for each example`)
    .option(
      '--budget <n>',
      `queries for each example (default: ${SEARCH_BUDGET} for a search, otherwise one for each kind of edit)`,
      wholeNumber(1),
    )
    .addOption(rateOption('--margin <rate>', 'count a new label only if it is this far ahead of the next'))
    .option('--limit <n>', 'stop after the first n examples', wholeNumber(1))
    .option('--no-control', 'leave out the same attack with random names');
  addInputOptions(command);
  return addNameOptions(command)
    .addOption(seedOption())
    .addOption(threadsOption())
    .addOption(
      new Option('--progress <style>', 'json writes lines of {fraction, done} to stderr')
        .choices(PROGRESS_STYLES)
        .default('bar'),
    )
    .option('--restart', 'discard an unfinished run in the folder')
    .option('--restart-if-changed', 'discard it only if its input, model or settings differ');
}

/** A gate on the one-query attack would pass models that a search fools every time. */
export function withMethod<T extends AttackOptions>(given: T, gated: boolean): T {
  const named = given.method as T['method'] | undefined;
  return { ...given, method: named ?? (gated ? 'search' : 'strata'), methodNamed: named !== undefined };
}

/** In a fixed order, so that the order in which they are typed changes no result. */
function parseEdits(value: string): EditKind[] {
  const names = value === 'all' ? EDIT_KINDS : value.split(',').map((name) => name.trim());
  const kinds = EDIT_KINDS.filter((kind) => names.includes(kind));
  if (kinds.length === new Set(names).size) return kinds;
  throw new InvalidArgumentError(`Give "all", or a comma-separated list of: ${EDIT_KINDS.join(', ')}.`);
}
