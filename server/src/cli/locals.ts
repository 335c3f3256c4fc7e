import type { Command } from 'commander';
import { isInputError } from '../engine/errors';
import type { Variable } from '../engine/languages/language';
import { Lines, type Place } from '../engine/syntax/lines';
import { Skips } from './skips';
import { openSource } from './source';
import { counted, plain, print, printJson, table } from './terminal';

interface ListedVariable extends Place {
  name: string;
  kind: Variable['kind'];
  renameable: boolean;
  reason?: string;
  occurrences: [number, number][];
}

interface ListedFunction {
  name: string;
  line: number;
  variables: ListedVariable[];
}

export function register(program: Command): void {
  program
    .command('locals')
    .description("list each function's locals and parameters, and why any can't be renamed")
    .argument('<file>', 'a source file')
    .option('--json', 'print {functions: [{name, line, variables}]}, with every mention of each variable')
    .action(async (path: string, { json }: { json?: boolean }) => {
      const functions = await listFunctions(path);
      await (json ? printJson({ functions }) : print(functions.map(describe).join('')));
    });
}

async function listFunctions(path: string): Promise<ListedFunction[]> {
  using file = await openSource(path);
  const lines = new Lines(file.text);
  const functions: ListedFunction[] = [];
  const skips = new Skips();
  for (const fn of file.analysis.functions()) {
    const { line } = lines.placeOf(fn.nameSpan.start);
    try {
      functions.push({ name: fn.name, line, variables: file.analysis.variables(fn).map((v) => listed(v, lines)) });
    } catch (error) {
      if (!isInputError(error)) throw error;
      skips.add([{ file: path, line, reason: error.message }]);
    }
  }
  skips.report(functions.length);
  return functions;
}

function listed({ name, kind, declaration, occurrences, refusal }: Variable, lines: Lines): ListedVariable {
  return {
    name,
    kind,
    ...lines.placeOf(declaration.start),
    renameable: refusal === undefined,
    reason: refusal,
    occurrences: occurrences.map(({ start }) => lines.placeOf(start)).map(({ line, column }) => [line, column]),
  };
}

function describe({ name, line, variables }: ListedFunction): string {
  const rows = variables.map(({ name, line, column, kind, occurrences, reason }) => [
    `  ${name}`,
    `${line}:${column}`,
    kind,
    counted(occurrences.length, 'mention'),
    reason ? `not renameable: ${reason}` : '',
  ]);
  return `${plain(name)} (line ${line})\n${table(rows)}`;
}
