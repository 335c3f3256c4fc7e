import { type Span, touches } from '../syntax/edits';
import type { BoundedParser } from '../syntax/parser';
import { ParsedText } from '../syntax/tree';
import { LANGUAGES } from './catalogue';
import type {
  Analysis,
  Documented,
  LanguageId,
  LanguageRules,
  Parse,
  SourceFunction,
  Surroundings,
  Variable,
} from './language';
import { type Outline, outlineWithin } from './outline';

/** Tokens that the grammars list under other names. */
const LITERAL_WORDS = ['null', 'void', 'boolean', 'char', 'int', 'float', 'double', 'None', 'True', 'False', '_'];

/** A language whose grammar is loaded. */
export class Language {
  readonly rules: LanguageRules;
  readonly parse: Parse;
  private readonly grammarWords: Set<string>;

  constructor(
    readonly id: LanguageId,
    parser: BoundedParser,
  ) {
    this.rules = LANGUAGES[id].rules;
    this.grammarWords = new Set([...parser.grammar.types, ...LITERAL_WORDS]);
    this.parse = (text) => new ParsedText(parser, text);
  }

  /** Whether the grammar has a token or a node of this name. All its keywords do, contextual ones too. */
  isGrammarWord(word: string): boolean {
    return this.grammarWords.has(word);
  }

  /** The outermost strings of a piece of code. */
  stringsIn(text: string): Span[] {
    using parsed = this.parse(text);
    const strings: Span[] = [];
    for (const { startIndex: start, endIndex: end } of parsed.find([this.rules.stringNode])) {
      if (start >= (strings.at(-1)?.end ?? 0)) strings.push({ start, end });
    }
    return strings;
  }

  open(text: string, surroundings: Surroundings = {}): SourceFile {
    return new SourceFile(this, this.parse(text), surroundings);
  }
}

/** One version of one file. It owns a tree, so hold it with `using`; what it returns outlives it. */
export class SourceFile implements Disposable {
  readonly analysis: Analysis;

  constructor(
    readonly language: Language,
    private readonly parsed: ParsedText,
    private readonly surroundings: Surroundings,
    previous?: Analysis,
  ) {
    try {
      this.analysis = language.rules.analyse(parsed, language.parse, surroundings, previous);
    } catch (error) {
      parsed[Symbol.dispose]();
      throw error;
    }
  }

  get text(): string {
    return this.parsed.text;
  }

  textOf(span: Span): string {
    return this.parsed.textOf(span);
  }

  countSyntaxErrors(): number {
    return this.parsed.countErrors();
  }

  /** The next version, parsed incrementally. Both versions need disposing. */
  edited(text: string): SourceFile {
    return new SourceFile(this.language, this.parsed.edited(text), this.surroundings, this.analysis);
  }

  /** The functions around an offset, innermost first. */
  functionsAt(offset: number): SourceFunction[] {
    return this.analysis
      .functions({ start: offset, end: offset })
      .filter((fn) => touches(fn, offset))
      .reverse();
  }

  /** The variable that is mentioned at an offset, with the function that declares it. */
  variableAt(offset: number): { fn: SourceFunction; variable: Variable } | undefined {
    for (const fn of this.functionsAt(offset)) {
      const variable = this.analysis
        .variables(fn)
        .find(({ occurrences }) => occurrences.some((span) => touches(span, offset)));
      if (variable) return { fn, variable };
    }
    return undefined;
  }

  outline(span: Span): Outline | undefined {
    const { outline } = this.language.rules;
    return outline && outlineWithin(this.parsed, span, outline);
  }

  documented(fn: SourceFunction): Documented | undefined {
    return this.language.rules.documented?.(this.parsed, fn, this.analysis.variables(fn));
  }

  /** The name at a cursor, whatever it names. Keywords, and words in comments and strings, are not names. */
  identifierAt(offset: number): Span | undefined {
    return this.nameOver(offset) ?? (offset > 0 ? this.nameOver(offset - 1) : undefined);
  }

  private nameOver(offset: number): Span | undefined {
    const token = this.analysis.tokenFrom?.(offset);
    if (token) return token.isName && token.start <= offset ? { start: token.start, end: token.end } : undefined;
    const node = this.parsed.root.descendantForIndex(offset, offset + 1);
    const isName = node?.type.endsWith('identifier') && node.childCount === 0;
    return node && isName ? { start: node.startIndex, end: node.endIndex } : undefined;
  }

  /** The first offset from here on that is neither white space nor in a comment that starts from here on. */
  nextToken(offset: number): number {
    const token = this.analysis.tokenFrom?.(offset);
    if (token) return Math.max(offset, token.start);
    const space = /\s*/y;
    for (let at = offset; ;) {
      space.lastIndex = at;
      space.test(this.text);
      at = space.lastIndex;
      const node = this.parsed.root.descendantForIndex(at, at + 1);
      if (!node?.type.endsWith('comment') || node.startIndex !== at) return at;
      at = node.endIndex;
    }
  }

  [Symbol.dispose](): void {
    this.parsed[Symbol.dispose]();
  }
}
