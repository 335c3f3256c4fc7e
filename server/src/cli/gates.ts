// What makes a command useful in CI: a threshold that sets the exit status, and findings for code-scanning tools.
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { InvalidArgumentError, Option } from 'commander';
import { version } from '../../../package.json';

export interface Finding {
  message: string;
  file: string;
  line?: number;
}

export interface Rule {
  id: string;
  description: string;
}

/** GitHub shows no more than this many results of one run. */
export const MOST_FINDINGS = 5000;

export const sarifOption = (what: string): Option => new Option('--sarif <file>', `also write ${what} as SARIF`);

export const rateOption = (flags: string, help: string): Option =>
  new Option(flags, help).argParser((value) => {
    const rate = /^(\d*\.)?\d+%?$/.test(value) ? parseFloat(value) / (value.endsWith('%') ? 100 : 1) : NaN;
    if (rate <= 1) return rate;
    throw new InvalidArgumentError('Give a fraction from 0 to 1, or a percentage such as 20%.');
  });

export function sarifOf(rule: Rule, findings: readonly Finding[], properties: object): string {
  const results = findings.slice(0, MOST_FINDINGS).map(({ message, file, line }) => ({
    ruleId: rule.id,
    level: 'warning',
    // In a message, brackets make a link and braces a placeholder (SARIF 3.11.5, 3.11.6).
    message: { text: message.replace(/[[\]\\]/g, '\\$&').replace(/[{}]/g, '$&$&') },
    locations: [{ physicalLocation: { artifactLocation: { uri: uriOf(file) }, region: { startLine: line ?? 1 } } }],
  }));
  const rules = [{ id: rule.id, shortDescription: { text: rule.description } }];
  const run = { tool: { driver: { name: 'Misnomer', version, rules } }, results, properties };
  const log = { $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] };
  return `${JSON.stringify(log, undefined, 2)}\n`;
}

/** Scanning tools match a path from the repository's root, which is where they run. */
function uriOf(file: string): string {
  const relative = path.relative('.', file);
  const outside = relative.split(path.sep)[0] === '..' || path.isAbsolute(relative);
  return outside ? pathToFileURL(file).href : relative.split(path.sep).map(encodeURIComponent).join('/');
}

/** A command line for a POSIX shell. Options without a value are left out. */
export function commandLine(words: string[], options: Record<string, string | number | boolean | undefined>): string {
  const flags = Object.entries(options).flatMap(([name, value]) => {
    if (value === undefined || value === false) return [];
    return value === true ? [`--${name}`] : [`--${name}`, String(value)];
  });
  const quoted = (word: string): string =>
    /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
  return ['misnomer', ...words, ...flags].map(quoted).join(' ');
}
