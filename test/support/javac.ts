import { execFileSync, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Short runs start sooner with the quick compiler and the simplest collector. */
export const QUICK_JVM = ['-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC'];

/** Inserted with names taken from the code: a declaration, a lambda's parameter, a label, and a read. */
export const JAVA_TEMPLATES = [
  'int NAME = 1;',
  'java.util.function.IntConsumer NAME$ = NAME -> {};',
  'NAME: for (int NAME = 0; NAME < 2; NAME++) continue NAME;',
];

const filesIn = (folder: string, extension: string) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith(extension))
    .sort();

/** Compiles every source under a folder, without debug data. Gives javac's errors, each with its source line. */
export function javac(sources: string, classes: string, flags: string[] = []): string[] {
  const list = `${classes}.txt`;
  writeFileSync(
    list,
    filesIn(sources, '.java')
      .map((name) => JSON.stringify(join(sources, name)))
      .join('\n'),
  );
  const options = ['-encoding', 'UTF-8', '-g:none', '-nowarn', '-proc:none', '-Xmaxerrs', '10000', '-d', classes];
  const jvm = QUICK_JVM.map((flag) => `-J${flag}`);
  const { status, stderr, error } = spawnSync('javac', [...jvm, ...options, ...flags, `@${list}`], {
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  if (error) throw new Error(`Install a JDK, 17 or later, so that javac is on the PATH. ${error.message}`);
  return status === 0 ? [] : (stderr.match(/^.*error: .*\n.*/gm) ?? [stderr]);
}

/** The class files that differ, but for the names of variables that javac writes into them. */
export function differingClasses(before: string, after: string): { compared: number; differing: string[] } {
  const names = [...new Set([...filesIn(before, '.class'), ...filesIn(after, '.class')])];
  const differing = names.filter((name) => {
    const [a, b] = [before, after].map((folder) => readFileSync(join(folder, name)));
    if (a.equals(b) || canonical(a) === canonical(b)) return false;
    return !a.includes(DESERIALISER) || listing(join(before, name)) !== listing(join(after, name));
  });
  return { compared: names.length, differing };
}

/** javac names a serialisable lambda by a hash of the variables that it captures, and this method switches on that. */
const DESERIALISER = '$deserializeLambda$';

function listing(file: string): string {
  return execFileSync('javap', ['-c', '-p', file], { encoding: 'utf8' })
    .split('\n\n')
    .filter((method) => !method.includes(DESERIALISER))
    .join('\n')
    .replace(/#\d+,? *|\$[\da-f]+\$\d+/g, '');
}

/** Bytes that follow the tag of each fixed-size entry of the constant pool (JVMS 4.4). */
const ENTRY_SIZES: Record<number, number> = {
  3: 4,
  4: 4,
  5: 8,
  6: 8,
  7: 2,
  8: 2,
  9: 4,
  10: 4,
  11: 4,
  12: 4,
  15: 3,
  16: 2,
  17: 4,
  18: 4,
  19: 2,
  20: 2,
};

/** A class file, with the text of `val$x` fields and of serialisable lambdas' names blanked. */
function canonical(bytes: Buffer): string {
  const parts: string[] = [];
  let at = 10;
  for (let index = 1; index < bytes.readUInt16BE(8); index++) {
    const tag = bytes[at];
    const size = tag === 1 ? 2 + bytes.readUInt16BE(at + 1) : ENTRY_SIZES[tag];
    const entry = bytes.toString('latin1', tag === 1 ? at + 3 : at, at + 1 + size);
    parts.push(
      tag === 1 ? entry.replace(/^val\$.*/s, 'val$').replace(/^(lambda\$.*\$)[\da-f]+(\$\d+)$/, '$1$2') : entry,
    );
    at += 1 + size;
    if (tag === 5 || tag === 6) index++;
  }
  return JSON.stringify([...parts, bytes.toString('latin1', at)]);
}
