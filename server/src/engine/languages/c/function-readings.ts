import { InputError } from '../../errors';
import { LIMITS } from '../../limits';
import { countAtMost, type Span } from '../../syntax/edits';
import { Configurations, type Run } from './preprocessor/configurations';
import { expand, TooLarge } from './preprocessor/expand';
import type { FileFacts } from './preprocessor/file-facts';
import { Reading, type Statement } from './reader/reading';
import { readFunction } from './reader/statements';
import { type Token, tokenize } from './tokens';

/** A function in one configuration. */
export interface View {
  reading: Reading;
  body: Statement;
  runs: Run[];
  /** Where the source of a token starts, unless it is from the middle of a macro's expansion. */
  sourceOf: (index: number) => number | undefined;
  spelled: ReadonlyMap<Token, string>;
}

/** Tokens that all the configurations of one function may take together. */
const BUDGET = 4_000_000;

/** A function, read once for each configuration. */
export class FunctionReadings {
  readonly tokens: Token[];
  readonly directives: Token[];
  /** With macros expanded. Empty if that would take too long. */
  readonly views: View[] = [];
  private readonly configurations: Configurations;
  private readonly runStarts: number[];

  /** `position` is the number of the file's directives that come before the function. */
  constructor(
    readonly text: string,
    span: Span,
    readonly facts: FileFacts,
    readonly position: number,
  ) {
    if (span.end - span.start > LIMITS.functionCharacters) {
      throw new InputError(`The function is longer than the limit of ${LIMITS.functionCharacters} characters.`);
    }
    this.tokens = tokenize(text, span);
    this.directives = this.tokens.filter(({ kind }) => kind === 'directive');
    this.configurations = new Configurations(this.tokens, facts, position);
    this.runStarts = this.configurations.runs.map((run) => run.tokens[0]!.start);
    const { count } = this.configurations;
    const budget = { tokens: BUDGET - count * this.tokens.length };
    try {
      for (let choice = 0; choice < count && budget.tokens >= 0; choice++) this.views.push(this.read(choice, budget));
    } catch (error) {
      if (!(error instanceof TooLarge)) throw error;
      this.views = [];
    }
  }

  /** The run of tokens that holds an offset. */
  runAt(offset: number): Run {
    return this.configurations.runs[Math.max(0, countAtMost(this.runStarts, offset) - 1)]!;
  }

  /** The number of the file's directives that come before an offset. */
  positionAt(offset: number): number {
    return this.position + this.directives.filter(({ start }) => start < offset).length;
  }

  /** The function as it is written, in as many configurations as it takes to show these tokens. */
  unexpanded(tokens: readonly Token[]): View[] {
    const wanted = new Set(tokens.map(({ start }) => this.runAt(start)));
    const views: View[] = [];
    for (let choice = 0; wanted.size > 0 && choice < Math.max(1, this.views.length); choice++) {
      const shown = this.configurations.at(choice).filter(({ run }) => wanted.delete(run));
      if (shown.length > 0) views.push(this.read(choice));
    }
    return views;
  }

  private read(choice: number, budget?: { tokens: number }): View {
    const configuration = this.configurations.at(choice);
    const runs = configuration.map(({ run }) => run);
    const expansion = budget && runs.some((run) => run.expands) ? expand(configuration, budget) : undefined;
    const tokens = expansion?.tokens ?? tokensOf(runs);
    const reading = new Reading(tokens, this.text, this.facts);
    return {
      reading,
      body: readFunction(reading),
      runs,
      sourceOf: (index) => (expansion ? expansion.sources[index] : tokens[index]?.start),
      spelled: expansion?.spelled ?? new Map(),
    };
  }
}

/** `flatMap` is many times slower. */
function tokensOf(runs: Run[]): Token[] {
  if (runs.length === 1) return runs[0]!.tokens;
  const tokens: Token[] = [];
  for (const run of runs) for (const token of run.tokens) tokens.push(token);
  return tokens;
}
