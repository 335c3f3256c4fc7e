#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { version } from '../../../package.json';
import { isExplained, messageOf } from '../engine/errors';
import { Refused, say } from './terminal';

/** In the order of `--help`. Only the command that was asked for is loaded, so that it starts quickly. */
const COMMANDS: Record<string, Record<string, () => Promise<{ register: (program: Command) => void }>>> = {
  'Ask a model:': {
    models: () => import('./models'),
    predict: () => import('./predict'),
    evaluate: () => import('./evaluate'),
    tokens: () => import('./tokens'),
  },
  'Attack a model:': {
    attack: () => import('./attack'),
    sweep: () => import('./sweep'),
    compare: () => import('./compare'),
    merge: () => import('./merge'),
  },
  'Look for a backdoor:': {
    audit: () => import('./audit'),
    scan: () => import('./scan'),
    repair: () => import('./repair'),
  },
  'Edit code or a data set:': {
    locals: () => import('./locals'),
    rename: () => import('./rename'),
    insert: () => import('./insert'),
    rewrite: () => import('./rewrite'),
    poison: () => import('./poison'),
  },
  'Bring or train a model:': {
    import: () => import('./import'),
    collect: () => import('./collect'),
    extract: () => import('./extract'),
  },
  'Serve an editor:': {
    lsp: () => import('./lsp'),
  },
};

async function main(): Promise<void> {
  const program = new Command('misnomer')
    .description('See how neural models of code can be fooled.')
    .version(version)
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .showHelpAfterError('Add --help for usage.')
    .addHelpText(
      'after',
      '\nExit status: 0 done, 1 refused or a check failed, 2 bad input or usage, or the model failed.',
    )
    .exitOverride();
  const all = Object.entries(COMMANDS).flatMap(([group, commands]) =>
    Object.entries(commands).map(([name, load]) => ({ group, name, load })),
  );
  const asked = all.filter(({ name }) => name === process.argv[2]);
  for (const { group, load } of asked.length > 0 ? asked : all) (await load()).register(program.commandsGroup(group));
  // Left to itself, Commander takes Electron, which desktop VS Code runs us on, for an app with no script argument.
  await program.parseAsync(process.argv, { from: 'node' });
}

function statusOf(error: unknown): number {
  // Commander has printed its own message, or the help that was asked for.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  const expected = error instanceof Refused || isExplained(error) || (error instanceof Error && 'syscall' in error);
  say(expected ? messageOf(error) : `Misnomer has a bug: ${error instanceof Error ? error.stack : messageOf(error)}`);
  return error instanceof Refused ? 1 : 2;
}

// Windows looks for `python` or `javac` in the working folder first, and that may be a stranger's code.
process.env.NoDefaultCurrentDirectoryInExePath = '1';

// `print` hears of an error from its own write, and a message that can't be written is only lost.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);

main().catch((error: unknown) => (process.exitCode = statusOf(error)));
