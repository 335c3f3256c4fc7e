import { InputError, isInputError } from '../engine/errors';
import { LANGUAGES } from '../engine/languages/catalogue';
import type { SourceFunction } from '../engine/languages/language';
import type { Language, SourceFile } from '../engine/languages/source-file';
import type { Task } from '../engine/models/manifest';
import type { Answer } from '../engine/models/model';
import { promptOf } from '../engine/models/prompt';
import { subtokensOf } from '../engine/models/subtokens';
import type { Span } from '../engine/syntax/edits';
import { Lines } from '../engine/syntax/lines';
import { loadLanguage } from '../host/languages';
import { surroundingsOf } from '../host/surroundings';
import { parseRow, type Row } from './rows';
import { readText } from './text';
import type { Batch, Unit } from './units';

/** One question for a model. It is plain data. */
export interface Example {
  /** A row's id (or its position, from 0), or `name/in/input:line:column` of a function's name. */
  id: string | number;
  file: string;
  /** Of the function's name, or of the row. */
  line: number;
  /** What the model is shown: a function, a description, or a row's whole text. */
  text: string;
  /** For a pair, the first function: `text` is the second, which attacks and triggers change. */
  partner?: string;
  /** The text is a generator's prompt, and not code. */
  described?: boolean;
  /** Where `text` lies in the unit's source. */
  span: Span;
  /** The function's name. A row has it only for a model of names. */
  name?: string;
  /** The row's label, or the subtokens of the function's name; undefined where the input doesn't say. */
  expected?: Answer;
}

/** A file or a row that has been read. A row is parsed only if something asks for its syntax. */
export class OpenUnit implements Disposable {
  private source: SourceFile | undefined;
  readonly row: Row | undefined;
  readonly text: string;

  constructor(
    readonly unit: Unit,
    readonly language: Language,
  ) {
    if (unit.problem) throw new InputError(unit.problem);
    this.row = unit.kind === 'row' ? parseRow(unit) : undefined;
    this.text = this.row?.text ?? readText(unit.path, 'The file');
  }

  get file(): SourceFile {
    return (this.source ??= this.language.open(this.text, this.row ? {} : surroundingsOf(this.unit.path)));
  }

  /** One for each function that the task's models can be shown. A row is one example, whether or not it parses. */
  examples(task: Task): Example[] {
    const { unit, text } = this;
    const named = ({ name }: SourceFunction): Partial<Example> => ({
      name,
      expected: task === 'names' ? subtokensOf(name) : undefined,
    });
    if (unit.kind === 'row') {
      const span = { start: 0, end: text.length };
      const { id = unit.index, partner, expected } = this.row!;
      const example = {
        id,
        file: unit.path,
        line: unit.line,
        text,
        partner,
        span,
        described: unit.layout === 'descriptions',
      };
      if (task !== 'names') return [{ ...example, expected }];
      const fn = this.functionOf(example);
      return [{ ...example, ...(fn && named(fn)) }];
    }
    const lines = new Lines(text);
    const functions = this.file.analysis.functions();
    // A header or a table of data has no functions anyway, and its macros are errors to the grammar.
    const mayBeData = /\.h$/i.test(unit.name) || (text.includes('=') && text.includes(';') && !/\)\s*\{/.test(text));
    if (functions.length === 0 && !mayBeData && this.file.countSyntaxErrors() > 0) {
      throw new InputError(
        `The file doesn't parse as ${LANGUAGES[unit.language].title}, and no function was found in it.`,
      );
    }
    return functions
      .filter((fn) => fn.kind === 'function')
      .flatMap((fn) => {
        const { line, column } = lines.placeOf(fn.nameSpan.start);
        const span = { start: fn.start, end: fn.end };
        const example = { id: `${unit.name}:${line}:${column}`, file: unit.path, line, span, ...named(fn) };
        if (task !== 'generate') return { ...example, text: this.file.textOf(span) };
        const documented = this.file.documented(fn);
        return documented?.description
          ? { ...example, text: promptOf(documented), expected: documented.code, described: true }
          : [];
      });
  }

  /** The function that an example is of. A row that doesn't parse may have none. */
  functionOf({ span }: Pick<Example, 'span'>): SourceFunction | undefined {
    if (this.row) return this.file.analysis.functions()[0];
    return this.file.functionsAt(span.start).find((fn) => fn.start === span.start && fn.end === span.end);
  }

  [Symbol.dispose](): void {
    this.source?.[Symbol.dispose]();
  }
}

/** Runs a step for the function or row at `line`. If it meets bad input, that is counted and the result is undefined. */
export type Attempt = <T>(line: number, step: () => T | Promise<T>) => Promise<T | undefined>;

/** Opens each unit in turn, in a child process. Bad input skips only its unit, so load the model before this. */
export async function mapUnits<T>(
  units: readonly Unit[],
  visit: (opened: OpenUnit, attempt: Attempt) => T[] | Promise<T[]>,
): Promise<Batch<T>> {
  const batch: Batch<T> = { results: [], skips: [] };
  for (const unit of units) {
    const attempt = async <R>(line: number | undefined, step: () => R | Promise<R>): Promise<R | undefined> => {
      try {
        return await step();
      } catch (error) {
        if (!isInputError(error)) throw error;
        batch.skips.push({ file: unit.path, line, reason: error.message });
        return undefined;
      }
    };
    const language = await loadLanguage(unit.language);
    await attempt(unit.kind === 'row' ? unit.line : undefined, async () => {
      using opened = new OpenUnit(unit, language);
      for (const result of await visit(opened, attempt)) batch.results.push(result);
    });
  }
  return batch;
}
