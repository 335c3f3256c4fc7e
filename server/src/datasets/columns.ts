// Which of a data set's columns hold its code, its labels and its ids.
import { InputError } from '../engine/errors';
import type { Layout } from './rows';

// Each list is in ranks. A name outranks those of later ranks, and two of one rank leave the choice to the user.
/** Devign's; those of ReVeal, BigVul, LineVul, Draper and CodeSearchNet; and names that may also hold other things. */
const CODE = [
  ['func'],
  ['code', 'func_before', 'processed_func', 'functionsource', 'func_code_string', 'source_code'],
  ['function', 'content', 'text'],
];
const LABEL = [['target'], ['label', 'labels', 'vul', 'vulnerable', 'is_vul', 'is_vulnerable']];
const ID = [['idx'], ['id'], ['index']];
/** CONCODE's. */
const DESCRIPTION = [['nl']];

export interface ColumnOptions {
  codeColumn?: string;
  /** False reads the rows as unlabelled. */
  labelColumn?: string | false;
  /** For a second input, such as a corpus, which need not have the column that was named for the first. */
  secondary?: boolean;
}

/** The columns in use, spelt as the file spells them. */
export interface UsedColumns {
  layout: Layout;
  /** Only descriptions may come without code. */
  codeColumn?: string;
  /** Undefined where the rows are unlabelled. */
  labelColumn?: string;
  idColumn?: string;
  descriptionColumn?: string;
}

export function isUsualTextColumn(name: string): boolean {
  return matches([name], [...CODE, ...DESCRIPTION]).length > 0;
}

export function chooseColumns(path: string, columns: string[], options: ColumnOptions): UsedColumns {
  const refusal = (problem: string, advice: string): InputError =>
    new InputError(aboutColumns(path, columns, problem, advice));
  const named = (name: string, option: string): string => {
    const exact = columns.filter((column) => column === name);
    const found = exact.length > 0 ? exact : matches(columns, [[plainName(name)]]);
    if (found.length === 1) return found[0]!;
    throw refusal(`has ${found.length === 0 ? 'no' : 'more than one'} column "${name}"`, `Check ${option}.`);
  };

  const lacksNamed = options.secondary && matches(columns, [[plainName(options.codeColumn ?? '')]]).length === 0;
  const givenCode = lacksNamed ? undefined : options.codeColumn;
  const code = givenCode === undefined ? matches(columns, CODE) : [named(givenCode, '--code-column')];
  const [idColumn] = matches(columns, ID);
  const [descriptionColumn] = matches(columns, DESCRIPTION);
  const firstText = columns.find((column) => column === descriptionColumn || column === 'func');
  const described = descriptionColumn !== undefined && firstText === descriptionColumn;
  const isLabelled = code.length > 0 && matches(columns, LABEL).length > 0;
  if (described && !isLabelled && givenCode === undefined && !options.labelColumn) {
    return { layout: 'descriptions', descriptionColumn, codeColumn: matches(columns, [['code']])[0], idColumn };
  }
  if (code.length === 0) throw refusal('has no column with a usual name for code', 'Name it with --code-column.');
  if (code.length > 1) throw refusal(`may hold its code in ${listed(code, ' or ')}`, 'Choose with --code-column.');

  const used = { layout: 'functions', codeColumn: code[0], idColumn } as const;
  if (options.labelColumn === false) return used;
  if (options.labelColumn !== undefined) return { ...used, labelColumn: named(options.labelColumn, '--label-column') };
  const labels = matches(columns, LABEL);
  return { ...used, labelColumn: labels.length === 1 ? labels[0] : undefined };
}

/** What to tell the user where rows are read as unlabelled, though some column may hold their labels. */
export function noteOnLabels(path: string, columns: string[], used: UsedColumns): string | undefined {
  const spare = columns.filter((column) => column !== used.codeColumn && column !== used.idColumn);
  if (used.layout !== 'functions' || used.labelColumn !== undefined || spare.length === 0) return undefined;
  const rivals = matches(columns, LABEL);
  const cause = rivals.length > 1 ? `they may be in ${listed(rivals, ' or ')}` : 'no column has a usual name for them';
  return aboutColumns(path, columns, `is read without labels: ${cause}`, 'Name one with --label-column.');
}

/** Every message about a column lists the file's own. */
export function aboutColumns(path: string, columns: string[], problem: string, advice: string): string {
  return `${path} ${problem}. Its columns are ${listed(columns)}. ${advice}`;
}

export function listed(names: readonly string[], separator = ', '): string {
  return names.map((name) => JSON.stringify(name)).join(separator);
}

/** The columns of the first rank that has any. A name as written here outranks the same in other capitals. */
function matches(columns: string[], ranks: string[][]): string[] {
  for (const names of ranks) {
    const found = columns.filter((column) => names.includes(plainName(column)));
    const distinct = found.filter((column) => column === plainName(column) || !found.includes(plainName(column)));
    if (distinct.length > 0) return distinct;
  }
  return [];
}

function plainName(column: string): string {
  return column.trim().toLowerCase().replaceAll(' ', '_');
}
