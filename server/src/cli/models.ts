import type { Command } from 'commander';
import { bundledModels } from '../host/models';
import { print, printJson, table } from './terminal';

export function register(program: Command): void {
  program
    .command('models')
    .description('list the bundled models')
    .option('--json', 'print [{name, task, language, path, description}]')
    .action(({ json }: { json?: boolean }) => {
      const models = bundledModels().map(({ path, manifest: { name, task, language, description } }) => ({
        name,
        task,
        language,
        path,
        description,
      }));
      if (json) return printJson(models);
      return print(table(models.map(({ name, task, language, description }) => [name, language!, task, description])));
    });
}
