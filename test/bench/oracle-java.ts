import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Command } from 'commander';
import { RESTRUCTURINGS } from '../../server/src/engine/languages/language';
import { loadLanguage } from '../../server/src/host/languages';
import { differingClasses, JAVA_TEMPLATES, javac } from '../support/javac';
import { rewriteProject, type Transform } from '../support/oracle';
import { withOracleOptions } from './oracle-options';

const TRANSFORMS: Transform[] = ['rename', 'insert', ...RESTRUCTURINGS];

const command = new Command('oracle-java')
  .description('Rewrites every function of Java projects. Fails on a compile error, or a rename that changes bytecode.')
  .argument('<sources...>', 'a folder for each project, at the root of its packages')
  .option('--class-path <path>', 'the jars that the projects need')
  .option('--patch-module <name>', 'compile the sources as this module of the JDK');
withOracleOptions(command, TRANSFORMS, 'classes').parse();
const { classPath, patchModule, transforms, seed, rounds, check, keep } = command.opts();

async function main() {
  const java = await loadLanguage('java');
  const work = mkdtempSync(join(keep ?? tmpdir(), 'oracle-java-'));
  const compile = (sources: string, classes: string) =>
    javac(sources, classes, [
      ...(classPath ? ['--class-path', classPath] : []),
      ...(patchModule ? ['--patch-module', `${patchModule}=${sources}`] : []),
    ]);
  const behaviour = (classes: string) => check && execFileSync(check, [classes], { encoding: 'utf8' });

  for (const [index, project] of command.args.entries()) {
    const original = join(work, `${index}-classes`);
    const [broken] = compile(project, original);
    if (broken) throw new Error(`${project} doesn't compile as it is:\n${broken}`);
    const expected = behaviour(original);

    for (const transform of transforms as Transform[]) {
      const sources = join(work, `${index}-${transform}`);
      const classes = `${sources}-classes`;
      const tally = rewriteProject(java, resolve(project), sources, transform, {
        seed,
        rounds,
        templates: JAVA_TEMPLATES,
      });
      const errors = compile(sources, classes);
      const bytecode = transform === 'rename' && errors.length === 0 ? differingClasses(original, classes) : undefined;
      const sameBehaviour = check && errors.length === 0 ? behaviour(classes) === expected : undefined;
      const faults = [...errors, ...(bytecode?.differing ?? [])];
      const classCounts = bytecode && { classes: bytecode.compared, differing: bytecode.differing.length };
      console.log(
        JSON.stringify({ project, transform, ...tally, errors: errors.length, ...classCounts, sameBehaviour }),
      );
      for (const fault of faults.slice(0, 10)) console.error(fault);
      if (faults.length > 0 || sameBehaviour === false) process.exitCode = 1;
    }
  }
  if (!keep) rmSync(work, { recursive: true });
}

void main();
