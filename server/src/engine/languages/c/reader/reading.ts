import type { FileFacts } from '../preprocessor/file-facts';
import { isStandardType } from '../standard-names';
import { type Token, TokenList } from '../tokens';

/** A block's extent, in offsets of the source. */
export interface Scope {
  start: number;
  end: number;
  names: string[];
}

export interface Declaration {
  token: Token;
  /** `other` is an enumerator, a function, an `extern` or a name in a prototype: it only hides other names. */
  kind: 'local' | 'parameter' | 'type' | 'other';
  scope: Scope;
  /** The words before the declarator, for a declarator that is nothing but a name. */
  plainType?: string[];
  refusal?: string;
}

export interface Statement {
  /** `macro` is an unseen macro with no semicolon after it; its child is the next statement, which it may govern. */
  kind:
    | 'block'
    | 'if'
    | 'for'
    | 'while'
    | 'do'
    | 'switch'
    | 'label'
    | 'case'
    | 'jump'
    | 'declaration'
    | 'expression'
    | 'function'
    | 'macro';
  from: number;
  to: number;
  children: Statement[];
  /** The `(` after the keyword. */
  header?: number;
  /** Whether its end is missing, so that nothing can safely follow it. */
  unfinished?: boolean;
}

/** One configuration of one function, as far as it has been read: its tokens, and what each name refers to. */
export class Reading extends TokenList {
  /** By token. `free` is a name from outside. Members, tags and labels have no entry (C11 6.2.3). */
  readonly targets: (Declaration | 'free' | undefined)[];
  readonly declarations: Declaration[] = [];
  /** Tokens that may not be what they seem, and why. */
  readonly doubts = new Map<Token, string>();
  /** Uses of what seem to be macros from unseen headers, which might mention any variable. */
  readonly unseenMacros: Token[] = [];
  /** Blocks within expressions. */
  readonly innerBlocks: Statement[] = [];
  depthOfStatements = 0;
  private readonly scopes: Scope[] = [];
  private readonly visible = new Map<string, Declaration[]>();

  constructor(
    tokens: readonly Token[],
    readonly source: string,
    readonly facts: FileFacts,
  ) {
    super(tokens);
    this.targets = new Array<undefined>(tokens.length).fill(undefined);
  }

  enterScope(from: number): void {
    this.scopes.push({ start: this.tokens[from]?.start ?? 0, end: Infinity, names: [] });
  }

  leaveScope(to: number): void {
    const scope = this.scopes.pop()!;
    const last = this.tokens[Math.min(to, this.tokens.length) - 1];
    scope.end = Math.max(scope.start, last?.end ?? 0);
    for (const name of scope.names) this.visible.get(name)!.pop();
  }

  lookUp(name: string): Declaration | undefined {
    return this.visible.get(name)?.at(-1);
  }

  refer(index: number): void {
    this.targets[index] = this.lookUp(this.text(index)) ?? 'free';
  }

  /** A second declaration in one scope is the same thing again: a K&R parameter, or a repeated `extern`. */
  declare(index: number, kind: Declaration['kind']): Declaration {
    const token = this.tokens[index]!;
    const scope = this.scopes.at(-1)!;
    let declaration = this.lookUp(token.text);
    if (declaration?.scope !== scope) {
      declaration = { token, kind, scope };
      this.declarations.push(declaration);
      scope.names.push(token.text);
      if (!this.visible.has(token.text)) this.visible.set(token.text, []);
      this.visible.get(token.text)!.push(declaration);
    }
    return (this.targets[index] = declaration);
  }

  /** Whether a word names a type. Undefined if that can't be told from the files at hand. */
  isType(name: string): boolean | undefined {
    const kind = this.lookUp(name)?.kind ?? (isStandardType(name) ? 'type' : this.facts.kindOf(name));
    return kind && kind === 'type';
  }

  startsLine(index: number): boolean {
    const [before, token] = [this.tokens[index - 1], this.tokens[index]];
    return !!before && !!token && /[\r\n]/.test(this.source.slice(before.end, Math.max(before.end, token.start)));
  }
}
