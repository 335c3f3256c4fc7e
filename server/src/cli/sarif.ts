// Findings for code-scanning tools, with the properties that GitHub asks for.
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { Option } from 'commander';
import { version } from '../../../package.json';
import { digestOf } from '../engine/digest';
import type { Gate } from './gates';

export interface Finding {
  message: string;
  file: string;
  line?: number;
  /** The first column, and the one after the last. */
  columns?: [number, number];
  /** What it is about, in words that stay the same when lines move. An alert is known by it from run to run. */
  subject: string;
}

export interface Rule {
  id: string;
  name: string;
  description: string;
  /** What to do about a finding. */
  help: string;
}

export interface Analysis {
  rule: Rule;
  /** Tells this analysis from others of the same commit: its models, and its input. */
  category: string[];
  gate: Gate | undefined;
  properties: object;
}

/** GitHub shows no more than this many results of one run. */
export const MOST_FINDINGS = 5000;

export const sarifOption = (what: string): Option => new Option('--sarif <file>', `also write ${what} as SARIF`);

export function sarifOf({ rule, category, gate, properties }: Analysis, findings: readonly Finding[]): string {
  const counts = new Map<string, number>();
  const results = findings.slice(0, MOST_FINDINGS).map(({ message, file, line = 1, columns = [1, 2], subject }) => {
    const uri = uriOf(file);
    const fingerprint = digestOf(JSON.stringify([rule.id, uri, subject])).slice(0, 16);
    counts.set(fingerprint, (counts.get(fingerprint) ?? 0) + 1);
    const region = { startLine: line, startColumn: columns[0], endLine: line, endColumn: columns[1] };
    return {
      ruleId: rule.id,
      ruleIndex: 0,
      level: 'warning',
      message: messageOf(message),
      locations: [{ physicalLocation: { artifactLocation: { uri }, region } }],
      partialFingerprints: { primaryLocationLineHash: `${fingerprint}:${counts.get(fingerprint)}` },
    };
  });
  const described = {
    id: rule.id,
    name: rule.name,
    shortDescription: { text: rule.description },
    fullDescription: { text: `${rule.description} ${rule.help}` },
    help: { text: rule.help },
    defaultConfiguration: { level: 'warning' },
  };
  // Without this, a run that measured nothing would read as one that found nothing, and would close its alerts.
  const lacks = gate?.verdict === 'inconclusive' ? [{ level: 'error', message: messageOf(gate.reason) }] : [];
  const run = {
    tool: { driver: { name: 'Misnomer', version, rules: [described] } },
    automationDetails: { id: `${['misnomer', rule.id, ...category].map(encodeURIComponent).join('/')}/` },
    invocations: [{ executionSuccessful: lacks.length === 0, toolExecutionNotifications: lacks }],
    columnKind: 'utf16CodeUnits',
    results,
    properties: { ...properties, gate },
  };
  const log = { $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] };
  return `${JSON.stringify(log, undefined, 2)}\n`;
}

/** In a message, brackets make a link and braces a placeholder (SARIF 3.11.5, 3.11.6). */
function messageOf(text: string): { text: string } {
  return { text: text.replace(/[[\]\\]/g, '\\$&').replace(/[{}]/g, '$&$&') };
}

/** Scanning tools match a path from the repository's root, which is where they run. */
function uriOf(file: string): string {
  const relative = path.relative('.', file);
  const outside = relative.split(path.sep)[0] === '..' || path.isAbsolute(relative);
  return outside ? pathToFileURL(file).href : relative.split(path.sep).map(encodeURIComponent).join('/');
}
