import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { read, ROOT } from '../support/data';

export const percent = (rate: number | null | undefined) => (rate == null ? '' : (100 * rate).toFixed(1));

export function table(head: string[], rows: (string | number)[][]): string {
  return [head, head.map((_, at) => (at === 0 ? '---' : '--:')), ...rows]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');
}

/** Replaces what lies between `<!-- name -->` and `<!-- end -->` in a page of the docs. */
export function fill(page: string, parts: Record<string, string>) {
  const file = path.join(ROOT, 'docs', page);
  writeFileSync(
    file,
    read(file).replace(/<!-- ([\w ]+) -->[^]*?<!-- end -->/g, (old, name) =>
      parts[name] ? `<!-- ${name} -->\n${parts[name]}\n<!-- end -->` : old,
    ),
  );
}

export function misnomer(...args: string[]) {
  return execFileSync(process.execPath, [path.join(ROOT, 'dist', 'cli.js'), ...args], {
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
}
