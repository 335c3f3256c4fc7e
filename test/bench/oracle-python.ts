/**
 * Rewrites every function of some Python projects, and has CPython judge the result.
 *
 *     tsx test/bench/oracle-python.ts PROJECT… [--test COMMAND]
 *
 * Each transform's output must compile, and a rename must leave the same bytecode up to the names of variables.
 * COMMAND runs in a copy of each project that has had all the transforms, and must succeed.
 */
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { RESTRUCTURINGS } from '../../server/src/engine/languages/language';
import { loadLanguage } from '../../server/src/host/languages';
import { compareWithCPython, TEMPLATES } from '../support/cpython';
import { rewriteProject } from '../support/oracle';

// Try-catch comes late, because a statement inside a `try` is seldom free to move.
const TRANSFORMS = ['rename', ...RESTRUCTURINGS.toReversed(), 'insert'] as const;

async function main() {
  const { values, positionals } = parseArgs({ allowPositionals: true, options: { test: { type: 'string' } } });
  const language = await loadLanguage('python');
  for (const project of positionals) {
    const work = mkdtempSync(join(tmpdir(), 'oracle-python-'));
    let from = project;
    for (const transform of TRANSFORMS) {
      const to = join(work, transform);
      const rounds = transform === 'try-catch' ? 1 : 3;
      const tally = rewriteProject(language, from, to, transform, { templates: TEMPLATES, rounds });
      const { faults, ...files } = compareWithCPython(from, to, transform === 'rename');
      console.log(JSON.stringify({ project: basename(project), transform, ...tally, ...files, faults }));
      if (faults.length > 0 || tally.unconfirmed > 0) process.exitCode = 1;
      from = to;
    }
    if (values.test && spawnSync(values.test, { cwd: from, shell: true, stdio: 'inherit' }).status !== 0) {
      process.exitCode = 1;
    }
    if (process.exitCode) console.error(`The rewritten code is in ${work}.`);
    else rmSync(work, { recursive: true });
  }
}

void main();
