import type { Span } from '../../syntax/edits';
import { childOf, type SyntaxNode } from '../../syntax/node';
import type { Classes, FieldSearch } from './classes';
import { hasModifier, PRIMITIVES, writeTo } from './nodes';

/** The local and anonymous classes around a place, innermost first. */
export interface Nest {
  body: SyntaxNode;
  outer: Nest | undefined;
}

export interface Local {
  name: string;
  /** The identifier that declares it. */
  node: SyntaxNode;
  form: 'variable' | 'parameter' | 'pattern' | 'component';
  /** The statement, parameter or pattern that has its modifiers and type. */
  declaration: SyntaxNode;
  /** Where its function starts. A compact constructor's implicit parameters belong to none. */
  owner: number | undefined;
  nest: Nest | undefined;
  /** A pattern variable can be in scope in several stretches, or in none. */
  scopes: Span[];
  uses: Use[];
  /** Why its uses can't be told from this file alone, if they can't. */
  doubt?: string;
}

/** A simple name in a place where it could mean a variable (JLS 6.5.2, 6.5.6.1). */
export interface Use {
  name: string;
  node: SyntaxNode;
  nest: Nest | undefined;
  local: Local | undefined;
}

/** What the names of one outermost function mean. */
export class Bindings {
  /** In order of declaration. */
  readonly locals: Local[] = [];
  readonly uses = new Map<SyntaxNode, Use>();
  /** Statements that bring a pattern variable into scope after themselves (JLS 6.3.2). */
  readonly introducers = new Set<SyntaxNode>();
  private readonly localsByName = new Map<string, Local[]>();
  private readonly localsByOwner = new Map<number | undefined, Local[]>();
  private readonly usesByName = new Map<string, Use[]>();

  constructor(
    readonly text: string,
    readonly classes: Classes,
  ) {}

  addLocal(local: Local): void {
    this.locals.push(local);
    append(this.localsByName, local.name, local);
    append(this.localsByOwner, local.owner, local);
  }

  addUse(use: Use): void {
    this.uses.set(use.node, use);
    append(this.usesByName, use.name, use);
    use.local?.uses.push(use);
  }

  localsNamed(name: string): Local[] {
    return this.localsByName.get(name) ?? [];
  }

  /** Those of the function that starts here. */
  localsOf(start: number): Local[] {
    return this.localsByOwner.get(start) ?? [];
  }

  usesNamed(name: string): Use[] {
    return this.usesByName.get(name) ?? [];
  }

  localOf(node: SyntaxNode): Local | undefined {
    return this.uses.get(node)?.local;
  }

  /** A field of a class that lies between a place and a local's declaration, and so shadows the local (JLS 6.4.1). */
  fieldBetween(inner: Nest | undefined, outer: Nest | undefined, name: string): FieldSearch {
    let result: FieldSearch;
    for (let nest = inner; nest && nest.body !== outer?.body; nest = nest.outer) {
      const found = this.classes.fieldOf(nest.body, name);
      if (typeof found === 'object') return found;
      result ??= found;
    }
    return result;
  }
}

export function append<Key, Value>(map: Map<Key, Value[]>, key: Key, value: Value): void {
  const values = map.get(key);
  if (values) values.push(value);
  else map.set(key, [value]);
}

export function inScope({ scopes }: Pick<Local, 'scopes'>, offset: number): boolean {
  return scopes.some(({ start, end }) => start <= offset && offset < end);
}

export function initializerOf({ node, form }: Local): SyntaxNode | undefined {
  return form === 'variable' && node.parent!.type === 'variable_declarator'
    ? childOf(node.parent!, 'value')
    : undefined;
}

/** Declared without a value, as in `int count;`. */
export function isBlank(local: Local): boolean {
  return local.declaration.type === 'local_variable_declaration' && !initializerOf(local);
}

/** Its declared type, unless that is left to inference or continued after the name, as in `int cells[]`. */
export function typeOf({ node, declaration }: Local): SyntaxNode | undefined {
  if (childOf(node.parent!, 'dimensions')) return undefined;
  return childOf(declaration, declaration.type === 'instanceof_expression' ? 'right' : 'type');
}

export function isPrimitive(local: Local): boolean {
  return PRIMITIVES.has(typeOf(local)?.type ?? '');
}

export function isWritten({ uses }: Local): boolean {
  return uses.some(({ node }) => writeTo(node));
}

/** The initialiser of a local that is a constant variable if that initialiser is constant (JLS 4.12.4). */
export function constantInitializer(text: string, local: Local): SyntaxNode | undefined {
  const type = hasModifier(local.declaration, 'final') ? typeOf(local) : undefined;
  if (!type) return undefined;
  const fits = PRIMITIVES.has(type.type) || /^(var|(java\.lang\.)?String)$/.test(text.slice(type.start, type.end));
  return fits ? initializerOf(local) : undefined;
}
