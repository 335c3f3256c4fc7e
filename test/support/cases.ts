import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { languageOfPath } from '../../server/src/engine/languages/catalogue';

interface Named {
  name: string;
  line: number;
  reason?: string;
}

/** An entry of test/cases/expected.json. Lines and columns are 1-based. */
interface Expected {
  stdout: string;
  stdoutWithWIDE?: string;
  safe: (Named & { occurrences: [number, number][] })[];
  care: (Named & { occurrences: [number, number][] })[];
  refuse: Named[];
  notLocal: Named[];
  badNewNames: (Named & { newName: string })[];
  noInsertBefore: { line: number; applies: 'statement' | 'declaration'; reason: string }[];
}

const pathOf = (name: string) => fileURLToPath(new URL(`../cases/${name}`, import.meta.url));
const expected: Record<string, Expected> = JSON.parse(readFileSync(pathOf('expected.json'), 'utf8'));

/** Programs that are each built around a way in which refactoring tools have broken code. */
export const CASES = Object.entries(expected).map(([name, facts]) => ({
  ...facts,
  name,
  path: pathOf(name),
  language: languageOfPath(name)!,
  text: readFileSync(pathOf(name), 'utf8'),
}));
