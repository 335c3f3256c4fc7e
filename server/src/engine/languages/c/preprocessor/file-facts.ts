import type { Header, Surroundings } from '../../language';
import { type FileScope, outlineOf, type PlacedDirective } from '../outline';
import { STANDARD_HEADERS } from '../standard-names';
import { type Branch, encloses, type Macro, readMacro } from './directives';

/** Where something takes effect in the file: at its own directive, or at the `#include` that brings it. */
export interface Arrival {
  /** The number of that directive. */
  from: number;
  /** False if it lies under an `#if` of some header, include guards aside. */
  certain: boolean;
}

interface Definition extends Arrival {
  directive: PlacedDirective;
  scope: FileScope;
  /** The number of the directive that undefines it. */
  to: number;
}

const headerScopes = new WeakMap<Header, FileScope>();
const macros = new WeakMap<PlacedDirective, Macro>();

/** The macros and file-scope names of a file and of the headers that can be found. Every `#if` branch counts. */
export class FileFacts {
  readonly definitions = new Map<string, Definition[]>();
  /** The standard headers that are included, by name. */
  readonly included = new Map<string, Arrival[]>();
  private readonly scopes = new Set<FileScope>();
  private readonly lookups: { name: string; from: string; header: Header | undefined }[] = [];
  private readonly kinds = new Map<string, ReturnType<FileScope['names']['get']>>();

  constructor(
    readonly scope: FileScope,
    private readonly surroundings: Surroundings,
  ) {
    this.add(scope, surroundings.path, undefined, 0);
  }

  /** Whether every header is as it was when these facts were gathered. */
  isCurrent(): boolean {
    return this.lookups.every(({ name, from, header }) => this.surroundings.readHeader!(name, from) === header);
  }

  /** The text of a header that the file itself includes. */
  headerText(name: string): string | undefined {
    return this.lookups.find((lookup) => lookup.name === name && lookup.from === this.surroundings.path)?.header?.text;
  }

  kindOf(name: string): 'type' | 'object' | 'noreturn' | undefined {
    if (!this.kinds.has(name)) {
      const kinds = [...this.scopes].map((scope) => scope.names.get(name));
      this.kinds.set(name, kinds.find((kind) => kind && kind !== 'object') ?? kinds.find(Boolean));
    }
    return this.kinds.get(name);
  }

  /** The different meanings that a name can have as a macro, after so many of the file's directives. */
  macrosAt(name: string, position: number): Macro[] {
    const live = (this.definitions.get(name) ?? []).filter(({ from, to }) => from < position && position <= to);
    return [...new Map(live.map(({ directive }) => [directive.text, directive])).values()].map((directive) => {
      if (!macros.has(directive)) macros.set(directive, readMacro(directive));
      return macros.get(directive)!;
    });
  }

  /** Whether something has surely taken effect after so many of the file's directives. */
  hasArrived({ from, certain }: Arrival, position: number): boolean {
    const { directives } = this.scope;
    return certain && from < position && encloses(directives[from]!.branch, directives[position - 1]!.branch);
  }

  private add(scope: FileScope, path: string | undefined, through: Arrival | undefined, depth: number): void {
    this.scopes.add(scope);
    const guard = through && guardOf(scope);
    for (const [number, directive] of scope.directives.entries()) {
      const { kind, subject, branch } = directive;
      if (branch?.dead) continue;
      const from = through?.from ?? number;
      const certain = !through || (through.certain && (!branch || branch === guard));
      if (kind === 'define') push(this.definitions, subject, { from, certain, directive, scope, to: Infinity });
      else if (kind === 'undef') this.undefine(directive, scope, { from, certain });
      else if (kind === 'include' && STANDARD_HEADERS.has(subject) && directive.text.includes('<')) {
        push(this.included, subject, { from, certain });
      } else if (kind === 'include' && path !== undefined && depth < DEEPEST_INCLUDE) {
        const header = this.read(subject, path);
        if (header && !headerScopes.has(header)) headerScopes.set(header, outlineOf(header.text).scope);
        const inner = header && headerScopes.get(header);
        if (inner && header.path !== this.surroundings.path && !this.scopes.has(inner)) {
          this.add(inner, header.path, { from, certain }, depth + 1);
        }
      }
    }
  }

  private read(name: string, from: string): Header | undefined {
    if (!this.surroundings.readHeader) return undefined;
    const header = this.surroundings.readHeader(name, from);
    this.lookups.push({ name, from, header });
    return header;
  }

  /** A header may be included again, so only the file's own definitions are ever taken to have ended. */
  private undefine({ subject, branch }: PlacedDirective, scope: FileScope, { from }: Arrival): void {
    if (scope !== this.scope) return;
    for (const definition of this.definitions.get(subject)?.slice(-RECENT_DEFINITIONS) ?? []) {
      const covered = definition.scope === scope && encloses(branch, definition.directive.branch);
      if (covered) definition.to = Math.min(definition.to, from);
    }
  }
}

/** GCC's own limit. */
const DEEPEST_INCLUDE = 200;
/** How far back an `#undef` looks, so that a name that is redefined all through a file costs linear time. */
const RECENT_DEFINITIONS = 64;

function guardOf({ directives: [first, second] }: FileScope): Branch | undefined {
  return first?.kind === 'if' && second?.kind === 'define' && first.text.includes(second.subject)
    ? first.branch
    : undefined;
}

function push<T>(map: Map<string, T[]>, key: string, value: T): void {
  if (map.has(key)) map.get(key)!.push(value);
  else map.set(key, [value]);
}
