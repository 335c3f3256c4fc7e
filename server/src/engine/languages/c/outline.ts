import { countAtMost, type Span, type TextEdit } from '../../syntax/edits';
import type { SourceFunction } from '../language';
import { skipBraces } from './braces';
import { KEYWORDS, STATEMENT_KEYWORDS, TAG_KEYWORDS } from './keywords';
import { type Branch, branchAfter, type Directive, readDirective } from './preprocessor/directives';
import { declaresAny, findSignature, listsNames } from './signature';
import { Lexer, type Token, TokenList } from './tokens';

export interface OutlinedFunction extends SourceFunction {
  /** GNU C's nested functions, in source order. */
  nested: SourceFunction[];
  /** Whether its braces match. */
  whole: boolean;
  /** How far before its start an earlier token ends, or the file begins. Its doc comment lies in that stretch. */
  lead: number;
}

export interface PlacedDirective extends Directive {
  /** The branch in force after it. */
  branch: Branch | undefined;
  /** Whether it stands between declarations, where an `#include` could follow it. */
  free: boolean;
}

/** What a file declares, without offsets: an edit within a function leaves it as it is. */
export interface FileScope {
  directives: PlacedDirective[];
  /** The ordinary identifiers of its declarations. */
  names: Map<string, 'type' | 'object' | 'noreturn'>;
}

export interface Outline {
  scope: FileScope;
  functions: OutlinedFunction[];
  /** Where each of the scope's directives starts. */
  directiveStarts: number[];
}

/** No declaration is this long before its body or its initialiser. It bounds the work on text that isn't C. */
const LONGEST_HEAD = 8192;

/** Finds a file's functions, directives and file-scope names in one pass over its tokens. */
export function outlineOf(text: string): Outline {
  return new Outliner(text, 0).read(text.length);
}

/** The outline after a change within one function, from reading only that function. Undefined for other changes. */
export function updateOutline(old: Outline, text: string, change: TextEdit): Outline | undefined {
  const index = old.functions.findIndex((fn) => fn.nameSpan.end < change.start && change.end < fn.end);
  const before = old.functions[index];
  if (!before || !old.functions.every((fn) => fn.whole)) return undefined;
  const growth = change.text.length - (change.end - change.start);
  const part = new Outliner(text, before.start).read(before.end + growth);
  const [after] = part.functions;
  if (!after?.whole || after.start !== before.start || after.end !== before.end + growth) return undefined;

  const [first, last] = [before.start, before.end].map((offset) => countAtMost(old.directiveStarts, offset - 1));
  const spell = (directives: Directive[]): string => directives.map((directive) => directive.text).join('\n');
  if (after.name !== before.name) return undefined;
  if (spell(part.scope.directives) !== spell(old.scope.directives.slice(first, last))) return undefined;

  const move = ({ start, end }: Span): Span => ({ start: start + growth, end: end + growth });
  const moved = <F extends SourceFunction>(fn: F): F => ({ ...fn, ...move(fn), nameSpan: move(fn.nameSpan) });
  return {
    scope: old.scope,
    functions: old.functions.map((fn, at) => {
      if (at <= index) return at < index ? fn : { ...after, lead: before.lead };
      const { name, kind, whole, lead, start, end, nameSpan, nested } = fn;
      return {
        name,
        kind,
        start: start + growth,
        end: end + growth,
        nameSpan: move(nameSpan),
        nested: nested.map(moved),
        whole,
        lead,
      };
    }),
    directiveStarts: old.directiveStarts.slice(0, first).concat(
      part.directiveStarts,
      old.directiveStarts.slice(last).map((start) => start + growth),
    ),
  };
}

class Outliner {
  private readonly outline: Outline = {
    scope: { directives: [], names: new Map() },
    functions: [],
    directiveStarts: [],
  };
  private lexer: Lexer;
  /** The declaration so far. */
  private head: Token[] = [];
  /** Where the token before the head ends. */
  private beforeHead = 0;
  /** Where the head's last K&R parameter declaration ends. */
  private oldStyleEnd = 0;
  private initialised = false;
  private linkageBlocks = 0;
  /** Set once a brace is known to be missing. From there on, layout tells where a function ends. */
  private byLayout = false;

  constructor(
    private readonly text: string,
    start: number,
  ) {
    this.lexer = new Lexer(text, start);
  }

  read(end: number): Outline {
    for (let token; (token = this.next()) && token.start < end;) {
      if (token.kind === 'directive') this.addDirective(token, this.head.length === 0);
      else if (token.text === '{') this.openBrace(token);
      else if (token.text === '}' && this.linkageBlocks > 0) this.linkageBlocks--;
      else if (token.text === '}' || STATEMENT_KEYWORDS.has(token.text)) this.adoptStray(token);
      else if (this.head.push(token) > LONGEST_HEAD) this.reset();
      else if (token.text === '=') this.initialised = true;
      else if (token.text === ';') this.endDeclaration();
    }
    // A function that is cut off before its body still has a name and parameters.
    if (this.outline.functions.length === 0 && this.head.at(-1)?.text === ')' && this.outline.scope.names.size === 0) {
      if (this.outline.directiveStarts.length === 0) this.addFunction(this.head.at(-1)!.end, [], false);
    }
    return this.outline;
  }

  private next(): Token | undefined {
    if (this.head.length === 0) this.beforeHead = this.lexer.offset;
    return this.lexer.next();
  }

  private reset(): void {
    this.head = [];
    this.oldStyleEnd = 0;
    this.initialised = false;
  }

  private addDirective(token: Token, free: boolean): void {
    const { directives } = this.outline.scope;
    const directive = readDirective(token.text);
    directives.push({ ...directive, branch: branchAfter(directive, directives.at(-1)?.branch), free });
    this.outline.directiveStarts.push(token.start);
  }

  /** A statement outside any function shows that the last one lacks an opening brace, and goes on to here. */
  private adoptStray(token: Token): void {
    const last = this.outline.functions.at(-1);
    if (
      last &&
      !this.outline.scope.directives.at(-1)?.branch &&
      (this.outline.directiveStarts.at(-1) ?? 0) < last.end
    ) {
      last.end = token.end;
      last.whole = false;
    }
    this.reset();
    // What follows is no function: `if (a) {`.
    this.initialised = token.text !== '}';
  }

  private endDeclaration(): void {
    const list = new TokenList(this.head);
    const { length } = this.head;
    for (let open = 0; open < length && !this.initialised; open = list.after(open)) {
      if (!list.isGroup(open) || !list.isWord(list.after(open)) || !listsNames(list, open)) continue;
      if (!declaresAny(list, open, Math.max(list.after(open), this.oldStyleEnd), length)) continue;
      this.oldStyleEnd = length;
      return;
    }
    this.addNames(list);
    this.reset();
  }

  private addNames(list: TokenList): void {
    const { names } = this.outline.scope;
    let kind: 'type' | 'object' | 'noreturn' = 'object';
    if (list.tokens.some(({ text }) => /no_?ret(urn)?_*$/i.test(text))) kind = 'noreturn';
    if (list.tokens.some(({ text }) => text === 'typedef')) kind = 'type';
    for (let index = 0; index < list.tokens.length;) {
      const [word, next] = [list.text(index), list.text(index + 1)];
      const declared = next === '(' ? list.text(index + 2) !== '*' : /^([;,=[)]|__attribute__|)$/.test(next);
      if (list.isWord(index) && declared && !KEYWORDS.has(word) && !TAG_KEYWORDS.has(list.text(index - 1))) {
        if (!names.has(word) || kind !== 'object') names.set(word, kind);
      }
      if (word === '=') index = list.find(',', index, list.tokens.length);
      else
        index = word === '(' && (next === '*' || list.text(list.after(index)) === '(') ? index + 1 : list.after(index);
    }
  }

  private openBrace(open: Token): void {
    const { head } = this;
    if (head.at(-2)?.text === 'extern' && head.at(-1)!.kind === 'literal') {
      this.linkageBlocks++;
      return this.reset();
    }
    const tag = head.slice(-2).find(({ text }) => TAG_KEYWORDS.has(text))?.text;
    const constants = tag === 'enum' ? this.outline.scope.names : undefined;
    let body = skipBraces(this.text, this.lexer, open, this.byLayout, constants);
    if (!body.closed && !this.byLayout) {
      this.byLayout = true;
      body = skipBraces(this.text, new Lexer(this.text, open.end, false), open, true, constants);
    }
    if (this.byLayout) this.lexer = new Lexer(this.text, body.end, false);
    if (!tag && !this.initialised && this.addFunction(body.end, body.nested, body.closed)) this.reset();
    else if (head.length === 0) this.reset();
    else head.push(open, { ...open, text: '}' });
    for (const directive of body.directives) this.addDirective(directive, false);
  }

  private addFunction(end: number, nested: SourceFunction[], whole: boolean): boolean {
    const list = new TokenList(this.head);
    const signature = findSignature(list, 0, this.head.length);
    if (!signature || this.definesTag(list)) return false;
    const [first, last] = signature.name;
    const nameSpan = { start: this.head[first]!.start, end: this.head[last]!.end };
    const name = list.texts(first, last + 1).join('');
    const start = this.head[this.firstOwnToken(list, first)]!.start;
    const lead = start - this.beforeHead;
    this.outline.functions.push({ name, kind: 'function', start, end, nameSpan, nested, whole, lead });
    this.addNames(new TokenList(this.head.slice(0, last + 1)));
    return true;
  }

  /** As in `struct ALIGNED(8) point {`. */
  private definesTag(list: TokenList): boolean {
    const tag = list.tokens.findLastIndex(({ text }) => TAG_KEYWORDS.has(text));
    return tag >= 0 && list.isGroup(tag + 2) && list.after(tag + 2) >= list.tokens.length - 1;
  }

  /** Skips what only happens to come before the function: uses of macros that need no semicolon. */
  private firstOwnToken(list: TokenList, name: number): number {
    const { scope, directiveStarts } = this.outline;
    let limit = -1;
    for (let at = directiveStarts.length - 1; at >= 0 && directiveStarts[at]! > this.head[0]!.start; at--) {
      const separates = ['define', 'include', 'undef'].includes(scope.directives[at]!.kind);
      if (separates && directiveStarts[at]! < this.head[name]!.start) limit = Math.max(limit, directiveStarts[at]!);
    }
    let first = this.head.findIndex((token) => token.start > limit);
    while (list.isGroup(first + 1) && !KEYWORDS.has(list.text(first)) && list.text(first) !== list.text(name)) {
      const next = list.after(first + 1);
      if (next >= name || !list.isWord(next)) break;
      if (!/[\r\n]/.test(this.text.slice(this.head[next - 1]!.end, this.head[next]!.start))) break;
      first = next;
    }
    return first;
  }
}
