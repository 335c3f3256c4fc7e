import { execFile } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import pMap from 'p-map';
import { causeOf } from '../datasets/text';
import type { LanguageId } from '../engine/languages/language';
import { PYTHON_PROGRAM } from './programs';

/** Both paths are absolute, so no compiler can take one for an option or an argument file. */
export interface Pair {
  language: LanguageId;
  original: string;
  rewritten: string;
}

/** A file whose original doesn't compile here is `unverified`: nothing can be said about its rewrite. */
export type Verdict = { status: 'verified' } | { status: 'unverified' | 'failed'; reason: string };

/** Compiles each file before and after, and runs none of it. `extra` goes to javac and to the C compiler. */
export async function verify(pairs: Pair[], extra: string[], threads: number): Promise<Map<Pair, Verdict>> {
  const verdicts = await verifyJava(
    pairs.filter(({ language }) => language === 'java'),
    extra,
  );
  const alone = async (pair: Pair): Promise<void> => {
    verdicts.set(pair, await compare(pair, pair.language === 'c' ? cCommands(pair, extra) : [PYTHON]));
  };
  await pMap(
    pairs.filter(({ language }) => language !== 'java'),
    alone,
    { concurrency: threads },
  );
  return verdicts;
}

const PYTHON = [PYTHON_PROGRAM, '-I', '-c', 'import sys; compile(open(sys.argv[1], "rb").read(), sys.argv[1], "exec")'];

/** An undeclared function is an error if the original allows that, since a missing `#include` is otherwise a warning. */
function cCommands({ original }: Pair, extra: string[]): string[][] {
  const compiler = (process.env.CC || 'cc').trim().split(/\s+/);
  const command = [...compiler, '-fsyntax-only', '-iquote', path.dirname(original), ...extra, '-x', 'c'];
  return [[...command, '-Werror=implicit-function-declaration'], command];
}

/** Holds the rewritten file to the first command that accepts the original. */
async function compare({ original, rewritten }: Pair, commands: string[][]): Promise<Verdict> {
  let before: string | undefined;
  for (const command of commands) {
    before = await complaintOf([...command, original]);
    if (before !== undefined) continue;
    const after = await complaintOf([...command, rewritten]);
    return after === undefined ? { status: 'verified' } : { status: 'failed', reason: firstError(after) };
  }
  return { status: 'unverified', reason: firstError(before!) };
}

/**
 * Java files need each other, so they compile together. javac checks less once it has seen an error, so only a run
 * with none verifies anything: files with errors are taken out until the rest pass, and then get a turn of their own.
 */
async function verifyJava(pairs: Pair[], extra: string[]): Promise<Map<Pair, Verdict>> {
  const verdicts = new Map<Pair, Verdict>();
  for (let waiting = pairs; waiting.length > 0;) {
    let group = waiting;
    for (
      let errors;
      (errors = await javac(
        group.map(({ original }) => original),
        extra,
      )).size > 0;
    ) {
      group = blame(group, errors, 'original', 'unverified', verdicts);
    }
    if (group.length === 0) break;
    for (let sound = group; sound.length > 0;) {
      const trusted = new Set(sound);
      const errors = await javac(
        group.map((pair) => (trusted.has(pair) ? pair.rewritten : pair.original)),
        extra,
      );
      if (errors.size === 0) {
        for (const pair of sound) verdicts.set(pair, { status: 'verified' });
        break;
      }
      sound = blame(sound, errors, 'rewritten', 'failed', verdicts);
    }
    waiting = waiting.filter((pair) => verdicts.get(pair)!.status === 'unverified');
  }
  return verdicts;
}

/** Records the errors and gives the pairs without one. An error that names none of them counts against all. */
function blame(
  pairs: Pair[],
  errors: Map<string, string>,
  side: 'original' | 'rewritten',
  status: 'unverified' | 'failed',
  verdicts: Map<Pair, Verdict>,
): Pair[] {
  const [first] = errors.values();
  const named = pairs.some((pair) => errors.has(pair[side]));
  return pairs.filter((pair) => {
    const reason = named ? errors.get(pair[side]) : first;
    if (reason !== undefined) verdicts.set(pair, { status, reason });
    return reason === undefined;
  });
}

/** The first error of each file that has one. */
async function javac(files: string[], extra: string[]): Promise<Map<string, string>> {
  if (files.length === 0) return new Map();
  const folder = await mkdtemp(path.join(tmpdir(), 'misnomer-'));
  try {
    const list = path.join(folder, 'files');
    // An argument file quotes and escapes as JSON does.
    await writeFile(list, files.map((file) => JSON.stringify(file)).join('\n'));
    const options = '-J-Duser.language=en -encoding UTF-8 -proc:none -implicit:none -nowarn -Xmaxerrs 1000000';
    const complaint = await complaintOf(['javac', ...options.split(' '), '-d', folder, ...extra, `@${list}`]);
    if (complaint === undefined) return new Map();
    const errors = [...complaint.matchAll(/^(.+?\.java):\d+: error: .*/gm)].map(
      ([line, file]) => [file!, line] as const,
    );
    return new Map(errors.length > 0 ? errors.reverse() : [['', firstError(complaint)]]);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Runs a command with no shell. Gives what it said if it failed. */
function complaintOf([program, ...args]: string[]): Promise<string | undefined> {
  return new Promise((resolve) => {
    execFile(program!, args, { maxBuffer: Infinity }, (error, stdout, stderr) => {
      resolve(error ? stderr + stdout || `${program} can't be run (${causeOf(error)}).` : undefined);
    });
  });
}

function firstError(complaint: string): string {
  return /^.*error\b.*/im.exec(complaint)?.[0] ?? complaint.trim().split('\n')[0]!;
}
