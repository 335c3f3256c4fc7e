import type { TokenStatistics } from '../engine/attacks/vocabulary';
import { InputError } from '../engine/errors';
import { readText } from './text';

const VERSION = 1;
const MARK = '# misnomer tokens';

/** Tab-separated, the most frequent first. Only words are listed, so no cell can be taken for a formula or a comment. */
export function formatTokenCounts({ tokens, frequencies, norms, drift }: TokenStatistics): string {
  const columns = Object.entries({ frequency: frequencies, norm: norms, drift }).filter(([, values]) => values);
  const rows = tokens
    .flatMap((token, id) => (/^\p{L}[\p{L}\p{M}]*$/u.test(token) ? [id] : []))
    .sort((a, b) => (frequencies?.[b] ?? 0) - (frequencies?.[a] ?? 0) || (tokens[a]! < tokens[b]! ? -1 : 1))
    .map((id) => [tokens[id], ...columns.map(([, values]) => Number(values![id]!.toFixed(4)))]);
  const header = ['token', ...columns.map(([name]) => name)];
  return [[`${MARK} ${VERSION}`], header, ...rows].map((row) => `${row.join('\t')}\n`).join('');
}

/** Reads what `formatTokenCounts` writes, or plain lines of a token and its count, as in code2seq's histograms. */
export function readTokenCounts(path: string): TokenStatistics {
  const lines = readText(path)
    .split(/\r\n?|\n/)
    .map((text, index) => ({ text: text.trim(), line: index + 1 }));
  const mark = lines.find(({ text }) => text.startsWith(MARK));
  if (mark && mark.text !== `${MARK} ${VERSION}`) {
    throw new InputError(`${path} is in a format that this version can't read. It reads version ${VERSION}.`);
  }
  const rows = lines
    .filter(({ text }) => text !== '' && !text.startsWith('#'))
    .map(({ text, line }) => ({ cells: text.split(/\s*,\s*(?=\w)|\s+/), line }));
  const isHeader = rows[0]?.cells.slice(1).some((cell) => /^(frequency|count|norm)$/i.test(cell));
  const header = isHeader ? rows.shift()!.cells.map((cell) => cell.toLowerCase()) : ['token', 'frequency'];

  const column = (...names: string[]): number[] | undefined => {
    const at = header.findIndex((name) => names.includes(name));
    if (at < 0) return undefined;
    return rows.map(({ cells, line }) => {
      const value = Number(cells[at]);
      if (value >= 0 && value < Infinity) return value;
      throw new InputError(`${path}:${line}: Expected a token and then its ${header.slice(1).join(', ')}.`);
    });
  };
  return {
    tokens: rows.map(({ cells }) => cells[0]!.toLowerCase()),
    frequencies: column('frequency', 'count'),
    norms: column('norm'),
  };
}
