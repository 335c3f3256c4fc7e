#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { version } from '../../../package.json';
import { isInputError, messageOf } from '../engine/errors';
import { Refused, say } from './terminal';

/** In the order of `--help`. Only the command that was asked for is loaded, so that it starts quickly. */
const COMMANDS: Record<string, () => Promise<{ register: (program: Command) => void }>> = {
  models: () => import('./models'),
  lsp: () => import('./lsp'),
  locals: () => import('./locals'),
  rename: () => import('./rename'),
  insert: () => import('./insert'),
  predict: () => import('./predict'),
  evaluate: () => import('./evaluate'),
  attack: () => import('./attack'),
  compare: () => import('./compare'),
  merge: () => import('./merge'),
  sweep: () => import('./sweep'),
  tokens: () => import('./tokens'),
  rewrite: () => import('./rewrite'),
  poison: () => import('./poison'),
  audit: () => import('./audit'),
  scan: () => import('./scan'),
  repair: () => import('./repair'),
  import: () => import('./import'),
  collect: () => import('./collect'),
  extract: () => import('./extract'),
};

async function main(): Promise<void> {
  const program = new Command('misnomer')
    .description('See how neural models of code can be fooled.')
    .version(version)
    .showHelpAfterError('Add --help for usage.')
    .addHelpText('after', '\nExit status: 0 done, 1 refused or a check failed, 2 bad input or usage.')
    .exitOverride();
  const asked = Object.entries(COMMANDS).filter(([name]) => name === process.argv[2]);
  for (const [, load] of asked.length > 0 ? asked : Object.entries(COMMANDS)) (await load()).register(program);
  await program.parseAsync();
}

function statusOf(error: unknown): number {
  // Commander has printed its own message, or the help that was asked for.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  const expected = error instanceof Refused || isInputError(error) || (error instanceof Error && 'syscall' in error);
  say(expected ? messageOf(error) : `Misnomer has a bug: ${error instanceof Error ? error.stack : messageOf(error)}`);
  return error instanceof Refused ? 1 : 2;
}

// A reader that has had enough, such as `head`, closes the pipe.
process.stdout.on('error', (error: NodeJS.ErrnoException) =>
  process.exit(error.code === 'EPIPE' ? 0 : statusOf(error)),
);
process.stderr.on('error', () => undefined);

main().catch((error: unknown) => (process.exitCode = statusOf(error)));
