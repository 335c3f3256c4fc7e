import { checkNesting, type Token } from '../tokens';
import { type Branch, isNeverTaken, readDirective } from './directives';
import type { FileFacts } from './file-facts';
import { type Alternative, choose, MacroChoices, totalWidth } from './macro-choices';

/** Tokens between two directives. */
export interface Run {
  tokens: Token[];
  macros: MacroChoices;
  branch: Branch | undefined;
  /** Whether any of the tokens names a macro. */
  expands: boolean;
}

interface Section extends Alternative {
  /** A run, or the branches of an `#if`. */
  parts: (Run | Section[])[];
  branch: Branch | undefined;
}

/** What a compiler might see of a function: one branch of each `#if`, with a choice among each macro's definitions. */
export type Configuration = { run: Run; choice: number }[];

/**
 * The ways to read one function. Their combinations are too many to try, so choices are numbered such that `count`
 * readings show every branch, and within it every definition of every macro, at least once.
 */
export class Configurations {
  readonly runs: Run[] = [];
  readonly count: number;
  private readonly root: Section;

  /** `position` is the number of the file's directives that come before the tokens. */
  constructor(tokens: Token[], facts: FileFacts, position: number) {
    const newSection = (branch: Branch | undefined): Section => ({ parts: [], width: 1, branch });
    let root = newSection(undefined);
    let section = root;
    const open: { outer: Section; branches: Section[]; exhaustive: boolean }[] = [];
    const begin = (): void => {
      checkNesting(open.push({ outer: section, branches: [], exhaustive: false }));
      section.parts.push(open.at(-1)!.branches);
    };
    const end = (): void => {
      const { outer, branches, exhaustive } = open.pop()!;
      if (!exhaustive) branches.push(newSection(outer.branch));
      outer.width = Math.max(outer.width, totalWidth(branches));
      section = outer;
    };

    let macros = new MacroChoices(facts, position);
    let run: Run | undefined;
    for (const token of tokens) {
      if (token.kind !== 'directive') {
        if (!run) {
          run = { tokens: [], macros, branch: section.branch, expands: false };
          section.parts.push(run);
          this.runs.push(run);
        }
        run.tokens.push(token);
        const width = token.kind === 'word' ? totalWidth(macros.meaningsOf(token.text)) : 0;
        if (width > 0) run.expands = true;
        if (width > section.width) section.width = width;
        continue;
      }
      run = undefined;
      position++;
      const directive = readDirective(token.text);
      const { kind } = directive;
      if (kind === 'define' || kind === 'undef' || kind === 'include') macros = new MacroChoices(facts, position);
      if (kind === 'else' && open.length === 0) {
        // The `#if` came before the function, so all that was read so far is its first branch.
        const first = root;
        section = root = newSection(undefined);
        begin();
        open[0]!.branches.push(first);
      }
      if (kind === 'if') begin();
      if (kind === 'endif' && open.length > 0) end();
      if (kind === 'if' || kind === 'else') {
        const group = open.at(-1)!;
        const outer = group.outer.branch;
        section = newSection({ outer, dead: isNeverTaken(directive) || outer?.dead === true });
        group.branches.push(section);
        group.exhaustive = directive.keyword === 'else';
      }
    }
    while (open.length > 0) end();
    this.root = root;
    this.count = root.width;
  }

  at(choice: number): Configuration {
    const configuration: Configuration = [];
    const visit = ({ parts }: Section, choice: number): void => {
      for (const part of parts) {
        if (Array.isArray(part)) visit(...choose(part, choice));
        else configuration.push({ run: part, choice });
      }
    };
    visit(this.root, choice);
    return configuration;
  }
}
