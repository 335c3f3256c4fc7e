import type { Outcome, Span, TextEdit } from '../syntax/edits';
import type { ParsedText } from '../syntax/tree';
import type { OutlineRules } from './outline';

export const LANGUAGE_IDS = ['java', 'c', 'python'] as const;
export type LanguageId = (typeof LANGUAGE_IDS)[number];

/** A function, method, constructor or initialiser. Its text is what a model is shown. */
export interface SourceFunction extends Span {
  name: string;
  nameSpan: Span;
  /** Models are shown only the kind `function`, which has a body and a name of its own choosing. */
  kind: 'function' | 'constructor' | 'initializer' | 'abstract';
}

/** A local or a parameter. It belongs to the innermost function around its declaration. */
export interface Variable {
  name: string;
  kind: 'local' | 'parameter';
  declaration: Span;
  /** Every mention in source order, the declaration included. */
  occurrences: Span[];
  /** Where the doc comment in front of the function names this parameter. A rename edits these too. */
  documentation?: Span[];
  /** Why no new name is safe, if none is. */
  refusal?: string;
}

/** A reachable place where a statement is legal. */
export interface InsertionPoint {
  /** The start of the token that the statement goes before: the next statement, or the end of the block. */
  offset: number;
  /** The indentation of the block's statements. */
  indentation: string;
}

export const RESTRUCTURINGS = ['try-catch', 'boolean-exchange', 'loop-exchange', 'permute-statements'] as const;
export type Restructuring = (typeof RESTRUCTURINGS)[number];

/** One place where a restructuring keeps the program's meaning, and the edits that make it. */
export interface Rewrite {
  site: Span;
  edits: TextEdit[];
}

/** A method as a code generator's data holds it. */
export interface Documented {
  /** Empty where it has no documentation comment. */
  description: string;
  /** The rest of its class, each as `type name`. */
  members: { fields: string[]; methods: string[] };
  /** Its tokens between spaces, with its own names replaced. */
  code: string;
}

export interface Header {
  path: string;
  text: string;
}

/** What lies around a file. The engine reads nothing itself. */
export interface Surroundings {
  path?: string;
  /** Finds `#include "name"` as seen from the file at `from`. An unchanged header comes back as the same object. */
  readHeader?: (name: string, from: string) => Header | undefined;
}

/**
 * What a language knows about one version of one file. Work is done per function, on demand, and kept.
 * A method that is given a function past the limits throws an InputError.
 */
export interface Analysis {
  /** In source order, nested ones included; with `within`, those that overlap or touch it. */
  functions(within?: Span): SourceFunction[];
  /** In order of declaration. */
  variables(fn: SourceFunction): Variable[];
  /** Why this renameable variable can't take this name, if it can't. */
  nameRefusal(fn: SourceFunction, variable: Variable, name: string): string | undefined;
  /** In source order, without those of nested functions. */
  insertionPoints(fn: SourceFunction): InsertionPoint[];
  /** Why nothing can go before the token at `offset`, which is not an insertion point. */
  placeRefusal(fn: SourceFunction, offset: number): string;
  /** Checks one statement at one point. The edits are what it needs elsewhere, such as an `#include`. */
  admit(fn: SourceFunction, point: InsertionPoint, statement: string): Outcome;
  /**
   * Why a statement that `admit` accepted at this point may not be harmless. Undefined only if it is certain to compile
   * there, and to change nothing that the program does.
   */
  harmRefusal(fn: SourceFunction, point: InsertionPoint, statement: string): string | undefined;
  /** Each rewrite stands alone: two of them may overlap. */
  rewrites(fn: SourceFunction, kind: Restructuring): Rewrite[];
  /** The first token that ends after `offset`, where that is known without the file's syntax tree. */
  tokenFrom?(offset: number): (Span & { isName: boolean }) | undefined;
}

/** Parses a snippet, such as a statement to insert. The caller disposes of the result. */
export type Parse = (text: string) => ParsedText;

/** Everything that is particular to one language. Only this folder knows a grammar's node names. */
export interface LanguageRules {
  /** `previous` analysed the version that `parsed.change` was made to. Take facts from it; keep no reference to it. */
  analyse(parsed: ParsedText, parse: Parse, surroundings: Surroundings, previous?: Analysis): Analysis;
  /** Joins lower-case subtokens into a variable's name, by the language's convention. */
  joinName(subtokens: readonly string[]): string;
  /** A statement that would print `message`, but never runs. The message holds only letters, digits and `_`. */
  deadPrint(message: string): string;
  /** The node type of a string. */
  stringNode: string;
  /** For a line that `admit` adds outside a function: how often a text's code uses each name that the line brings. */
  usesOf?(line: string, text: string): Record<string, number>;
  /** How to reduce a function for models that read paths, where the language has such models. */
  outline?: OutlineRules;
  /** Where the language has models that generate it. */
  documented?(parsed: ParsedText, fn: SourceFunction, variables: Variable[]): Documented | undefined;
}
