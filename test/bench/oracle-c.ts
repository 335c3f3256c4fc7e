import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command } from 'commander';
import { loadLanguage } from '../../server/src/host/languages';
import { assemble, C_TEMPLATES, cc, sourcesIn } from '../support/cc';
import { rewriteProject, type Transform } from '../support/oracle';
import { withOracleOptions } from './oracle-options';

const TRANSFORMS: Transform[] = ['rename', 'insert', 'loop-exchange', 'permute-statements'];

const command = new Command('oracle-c')
  .description('Rewrites every function of C projects. Fails on a compile error, or a rename that changes the code.')
  .argument('<sources...>', "a folder for each project, with the compiler's flags in compile_flags.txt, one a line");
withOracleOptions(command, TRANSFORMS, 'sources').parse();
const { transforms, seed, rounds, check, keep } = command.opts();

/** Copies the files that compile here and what they include, so that no edit is counted in a file that is never read. */
function copyCompiled(project: string, to: string) {
  const assembly = new Map<string, string>();
  const read = new Set([join(project, 'compile_flags.txt')]);
  for (const name of sourcesIn(project)) {
    const { output, errors } = assemble(project, name);
    if (errors.length > 0) continue;
    assembly.set(name, output);
    for (const file of cc(project, ['-MM', name]).output.split(/\s+/)) read.add(join(project, file));
  }
  if (assembly.size === 0) throw new Error(`No file of ${project} compiles as it is.`);
  cpSync(project, to, { recursive: true, filter: (path) => read.has(path) || statSync(path).isDirectory() });
  return assembly;
}

async function main() {
  const c = await loadLanguage('c');
  const work = mkdtempSync(join(keep ?? tmpdir(), 'oracle-c-'));
  const behaviour = (sources: string) => check && execFileSync(check, [sources], { encoding: 'utf8' });

  for (const [index, project] of command.args.entries()) {
    const original = join(work, `${index}-original`);
    const assembly = copyCompiled(project, original);
    const files = { files: assembly.size, leftOut: sourcesIn(project).length - assembly.size };
    const expected = behaviour(original);

    for (const transform of transforms as Transform[]) {
      const sources = join(work, `${index}-${transform}`);
      const tally = rewriteProject(c, original, sources, transform, { seed, rounds, templates: C_TEMPLATES });
      const [errors, differing]: string[][] = [[], []];
      for (const [name, before] of assembly) {
        const after = transform === 'rename' ? assemble(sources, name) : cc(sources, ['-fsyntax-only', name]);
        errors.push(...after.errors);
        if (transform === 'rename' && after.output !== before) differing.push(`${name} gives other machine code`);
      }
      const sameBehaviour = check && errors.length === 0 ? behaviour(sources) === expected : undefined;
      const verdict = { errors: errors.length, differing: transform === 'rename' ? differing.length : undefined };
      console.log(JSON.stringify({ project, transform, ...files, ...tally, ...verdict, sameBehaviour }));
      const faults = [...errors, ...differing];
      for (const fault of faults.slice(0, 10)) console.error(fault);
      if (faults.length > 0 || sameBehaviour === false) process.exitCode = 1;
    }
  }
  if (!keep) rmSync(work, { recursive: true });
}

void main();
