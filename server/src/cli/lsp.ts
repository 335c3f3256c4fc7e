import type { Command } from 'commander';
import { serve } from '../lsp/server';

export function register(program: Command): void {
  program
    .command('lsp')
    .description('run the language server')
    .option('--stdio', 'talk over standard input and output, which is the default')
    .option('--clientProcessId <pid>', 'stop when this process does')
    .action(() => serve(process.stdin, process.stdout));
}
