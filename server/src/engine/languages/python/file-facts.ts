import type { Node } from 'web-tree-sitter';
import type { ParsedText } from '../../syntax/tree';
import { ancestorsOf } from './functions';
import { wordsOf } from './identifiers';

/** Who looks at names through frames or code objects. Functions are known by name alone. */
export interface Introspection {
  /** Calling one of these reads the caller's variables. */
  frameReaders: Set<string>;
  /** The code or source of these functions is read. */
  inspected: Set<string>;
  /** The signature of these functions is read. */
  signed: Set<string>;
  /** Names in quotes, in a file that reads some frame's variables. */
  quoted: Set<string>;
}

/** No pattern needs to see more than this many characters to match. */
const LONGEST_MATCH = 400;

const FRAME_VARIABLES = /f_locals|getargvalues|getgeneratorlocals/g;
const OUTER_FRAME = /f_back|_getframe\((?!0?\))|\bstack\(|getouterframes|walk_stack/g;
const PARENT_FRAME = /currentframe\(\)\.f_back|_getframe\(1\)|_getframe\(0?\)\.f_back|\bstack\(\)\[1\]/;
const CODE_ATTRIBUTE = /\.(?:__code__|__closure__|__annotations__|__kwdefaults__)/g;
const CODE_CALL = /(getsource|getsourcelines|getclosurevars|signature|getfullargspec|get_type_hints)\(([\w.]+)/g;
const BUILTIN_ALIAS = /\b(?:eval|exec|locals|vars|dir)(?: as (\w+)|[ \t]*(?:#.*)?$)/gm;

/**
 * What one function's analysis needs from the rest of its file. Each fact is found on first use by a search of the
 * text, which costs far less than a walk of the tree, and errs towards refusing.
 */
export class FileFacts {
  private readonly searches = new Map<string, { pattern: RegExp; found: boolean }>();
  private readonly rebound = new Map<string, boolean>();
  private introspected: Introspection | undefined;
  private allWords: Set<string> | undefined;

  /** What the previous version lacked can only have come in near the change, so the rest is not searched again. */
  constructor(
    private readonly parsed: ParsedText,
    previous?: FileFacts,
  ) {
    if (!previous || !parsed.change) return;
    const { start, text } = parsed.change;
    const nearby = parsed.text.slice(Math.max(0, start - LONGEST_MATCH), start + text.length + LONGEST_MATCH);
    for (const [source, search] of previous.searches) {
      if (!search.found && nearby.search(search.pattern) < 0) this.searches.set(source, search);
    }
  }

  get annotationsAreText(): boolean {
    return this.has(/__future__[\s\w,(\\]{1,200}?annotations/);
  }

  get hasStarImport(): boolean {
    return this.has(/import[ \t]*\*/);
  }

  /** Whether a PEP 263 comment names an encoding other than UTF-8. */
  get declaresOtherEncoding(): boolean {
    const encoding = /^(?:.*\r?\n)??[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+)/.exec(this.parsed.text.slice(0, 1000))?.[1];
    return encoding !== undefined && !/^utf[-_]?8/i.test(encoding);
  }

  hasWord(name: string): boolean {
    return (this.allWords ??= new Set(wordsOf(this.parsed.text))).has(name);
  }

  /** For `self` and its like: whether some call seems to pass it by keyword. */
  passesKeyword(name: string): boolean {
    return this.has(new RegExp(`${name} ?=(?!=)(?<=[(,]\\s{0,200}${name} ?=)`));
  }

  /** Whether a builtin's name may mean something else at module level. */
  rebinds(builtin: string): boolean {
    if (!this.rebound.has(builtin)) {
      const uncalled = new RegExp(`(?<![.\\w])${builtin}\\b(?:(?!\\()|(?<=(?:def|class)[ \\t]+\\w+))`, 'g');
      this.rebound.set(builtin, this.hasStarImport || this.identifiers(uncalled).some(this.mayBindGlobal));
    }
    return this.rebound.get(builtin)!;
  }

  get introspection(): Introspection {
    return (this.introspected ??= this.findIntrospection());
  }

  private has(pattern: RegExp): boolean {
    const search = this.searches.get(pattern.source) ?? { pattern, found: this.parsed.text.search(pattern) >= 0 };
    this.searches.set(pattern.source, search);
    return search.found;
  }

  private matches(pattern: RegExp): RegExpExecArray[] {
    return this.has(pattern) ? [...this.parsed.text.matchAll(pattern)] : [];
  }

  /** The identifiers at which matches start, leaving out matches in strings and comments. */
  private identifiers(pattern: RegExp): Node[] {
    return this.matches(pattern)
      .map(({ index }) => this.parsed.root.descendantForIndex(index, index + 1)!)
      .filter((node) => node.type === 'identifier');
  }

  private readonly mayBindGlobal = (name: Node): boolean => {
    const ancestors = ancestorsOf(this.parsed, name);
    const parent = ancestors.at(-1)!;
    if (parent.type === 'global_statement') return true;
    if (['type', 'argument_list', 'keyword_argument', 'attribute'].includes(parent.type)) return false;
    return !ancestors.slice(0, -1).some(({ type }) => type === 'function_definition' || type === 'class_definition');
  };

  private findIntrospection(): Introspection {
    const { text } = this.parsed;
    const found: Introspection = {
      frameReaders: new Set(),
      inspected: new Set(),
      signed: new Set(),
      quoted: new Set(),
    };
    const before = (offset: number): string => text.slice(Math.max(0, offset - 100), offset);

    for (const { 0: attribute, index } of this.matches(CODE_ATTRIBUTE)) {
      const name = wordsOf(before(index)).at(-1);
      if (name) found[/code|closure/.test(attribute) ? 'inspected' : 'signed'].add(name);
    }
    for (const [, reader, path] of this.matches(CODE_CALL)) {
      found[/source|closure/.test(reader!) ? 'inspected' : 'signed'].add(path!.split('.').at(-1)!);
    }
    for (const { 1: imported, index } of this.matches(BUILTIN_ALIAS)) {
      const alias = imported ?? /\n(\w+) *= *(?:builtins\.)?$/.exec('\n' + before(index))?.[1];
      if (alias) found.frameReaders.add(alias);
    }
    const reads = this.identifiers(FRAME_VARIABLES);
    if (reads.length > 0) {
      for (const [, name] of text.matchAll(/["'](\p{XID_Continue}+)["']/gu)) found.quoted.add(name!);
      for (const name of this.outerFrameReaders(reads)) found.frameReaders.add(name);
    }
    return found;
  }

  /** The functions that read an outer frame, and where that may be further out than the caller's, their callers. */
  private outerFrameReaders(reads: Node[]): Set<string> {
    const readers = new Set<string>();
    const deep = new Set<string>();
    const holders = new Map(reads.flatMap((read) => this.definitionsAround(read)).map((node) => [node.id, node]));
    for (const { text, name } of [...holders.values()].map(describe)) {
      const steps = text.match(OUTER_FRAME)?.length ?? 0;
      if (steps > 0) (steps === 1 && PARENT_FRAME.test(text) ? readers : deep).add(name);
    }
    if (deep.size === 0) return readers;

    const users = new Map<string, string[]>();
    for (const { text, name } of this.parsed.find(['function_definition']).map(describe)) {
      for (const word of new Set(wordsOf(text))) {
        if (!users.has(word)) users.set(word, []);
        users.get(word)!.push(name);
      }
    }
    for (const name of deep) for (const user of users.get(name) ?? []) deep.add(user);
    return new Set([...readers, ...deep]);
  }

  private definitionsAround(node: Node): Node[] {
    return ancestorsOf(this.parsed, node).filter(({ type }) => /^(?:function|class)_definition$/.test(type));
  }
}

function describe(definition: Node): { text: string; name: string } {
  return { text: definition.text, name: definition.childForFieldName('name')?.text ?? '' };
}
