import type { SyntaxNode } from '../../syntax/node';

/** A block with names of its own (Language Reference, "Naming and binding"). `types` holds type parameters. */
export interface Scope {
  kind: 'module' | 'class' | 'function' | 'lambda' | 'comprehension' | 'types';
  node: SyntaxNode;
  parent: Scope | undefined;
  /** The `def` that lists this scope's variables. */
  owner: SyntaxNode | undefined;
  /** The innermost class, whose name goes into private names. */
  className: string | undefined;
  bindings: Map<string, Binding>;
  declared: Map<string, 'global' | 'nonlocal'>;
  /** Names that are mentioned here or further in, and are found further out: a binding here would capture them. */
  free: Map<string, Binding | undefined>;
}

export interface Mention {
  node: SyntaxNode;
  /** The name as the compiler stores it. */
  key: string;
  scope: Scope;
  /** `catch` is `except … as`, which assigns and later deletes. `declare` is `global` or `nonlocal`. */
  role: 'read' | 'parameter' | 'write' | 'catch' | 'delete' | 'declare';
  /** Why the spelling at this place matters to the program, if it does. */
  pin: string | undefined;
  /** Undefined for a global or a builtin. */
  binding?: Binding;
}

export interface Binding {
  key: string;
  scope: Scope;
  declaration: Mention;
  /** In source order. */
  mentions: Mention[];
}

export function newScope(kind: Scope['kind'], node: SyntaxNode, parent: Scope | undefined): Scope {
  const [owner, className] = [parent?.owner, parent?.className];
  return { kind, node, parent, owner, className, bindings: new Map(), declared: new Map(), free: new Map() };
}

export function binds({ role }: Mention): boolean {
  return role !== 'read' && role !== 'declare';
}

/** Whether a binding is a variable: not a global, a class attribute or a type parameter. */
export function isLocal({ scope: { kind } }: Binding): boolean {
  return kind === 'function' || kind === 'lambda' || kind === 'comprehension';
}

/** The scope in which `:=` binds: the nearest that is not a comprehension (PEP 572). */
export function outsideComprehensions(scope: Scope): Scope {
  while (scope.kind === 'comprehension') scope = scope.parent!;
  return scope;
}

/** Gives each mention its binding. A name that is bound anywhere in a block is local to all of it. */
export function resolve(mentions: Mention[]): void {
  mentions.sort((a, b) => a.node.start - b.node.start);
  for (const mention of mentions.filter(binds)) {
    const { key, node } = mention;
    const scope = node.parent?.type === 'named_expression' ? outsideComprehensions(mention.scope) : mention.scope;
    if (scope.declared.has(key) || scope.bindings.has(key)) continue;
    scope.bindings.set(key, { key, scope, declaration: mention, mentions: [] });
  }
  for (const mention of mentions) {
    const home = homeOf(mention.key, mention.scope);
    mention.binding = home?.bindings.get(mention.key);
    mention.binding?.mentions.push(mention);
    for (let scope: Scope | undefined = mention.scope; scope && scope !== home; scope = scope.parent) {
      if (scope.free.has(mention.key) && scope.free.get(mention.key) === mention.binding) break;
      scope.free.set(mention.key, mention.binding);
    }
  }
}

/** The scope that binds a name or declares it global. Functions inside a class don't see the class's names. */
export function homeOf(key: string, from: Scope): Scope | undefined {
  let seesClass = true;
  for (let scope: Scope | undefined = from; scope; scope = scope.parent) {
    const visible = seesClass || scope.kind !== 'class';
    if (visible && (scope.bindings.has(key) || scope.declared.get(key) === 'global')) return scope;
    seesClass &&= scope.kind === 'types';
  }
  return undefined;
}
