import type { Span } from '../../syntax/edits';
import { childOf, findAll, type SyntaxNode } from '../../syntax/node';
import type { Names } from './binder';
import type { Introspection } from './file-facts';
import { argumentsOf, callOf, valueAssignedTo } from './grammar';
import { wordsOf } from './identifiers';
import { memoised } from './memoised';
import { type Binding, binds, isLocal, type Scope } from './scopes';

/** Where the program looks variables up by name, at run time. */
export interface Reflection {
  /** Scopes whose variables can all be read by name, with what reads them. */
  exposed: Map<Scope, string>;
  /** Variables of outer scopes that those scopes use, and so show too. */
  shown: Map<Binding, string>;
  /** Names in strings that a library looks up in its caller's frame, with that library's function. */
  quoted: Map<string, string>;
}

const BUILTIN_READERS = new Set(['locals', 'vars', 'dir', 'eval', 'exec']);
const FRAME_READERS = new Set(['f_locals', 'getargvalues', 'co_varnames']);
/** pandas' `eval`, numexpr's `evaluate`, DuckDB's `sql`, and the formulas of patsy and statsmodels. */
const STRING_READERS = new Set('eval evaluate sql dmatrix dmatrices from_formula ols glm logit'.split(' '));

export function findReflection(names: Names, textOf: (span: Span) => string, file: Introspection): Reflection {
  const found: Reflection = { exposed: new Map(), shown: new Map(), quoted: new Map() };
  const bindingOf = (node: SyntaxNode | undefined): Binding | undefined =>
    node?.type === 'identifier' ? names.mentionAt.get(node.start)?.binding : undefined;
  const holdsNamespace = memoised(({ mentions }: Binding) =>
    mentions.filter(binds).every(({ node }) => isNamespace(valueAssignedTo(node))),
  );
  const searched = new Set<Binding>();

  function expose(scope: Scope, reader: string): void {
    if (found.exposed.has(scope)) return;
    found.exposed.set(scope, reader);
    for (const binding of scope.free.values()) if (binding) found.shown.set(binding, reader);
    // Since Python 3.12 a comprehension runs in its function's frame (PEP 709).
    if (scope.kind === 'comprehension') expose(scope.parent!, reader);
  }

  /** `vars(x)`, `dir(x)` and `eval(code, {…})` leave the caller's variables alone. */
  function readsCaller(name: string, callee: SyntaxNode): boolean {
    const call = callOf(callee);
    if (!call || name === 'locals') return true;
    const [first, second] = argumentsOf(call);
    if (name === 'vars' || name === 'dir') return !first || first.type.endsWith('splat');
    const variable = bindingOf(second);
    return !(variable ? holdsNamespace(variable) : isNamespace(second));
  }

  function isNamespace(node: SyntaxNode | undefined): boolean {
    if (node?.type === 'call') return ['dict', 'globals'].includes(textOf(node.children[0]!));
    return node?.type === 'dictionary' || node?.type === 'dictionary_comprehension';
  }

  function noteStrings(name: string, callee: SyntaxNode): void {
    const call = STRING_READERS.has(name) || name === 'query' ? callOf(callee) : undefined;
    const [first] = call ? argumentsOf(call) : [];
    if (!first) return;
    const argument = first.type === 'keyword_argument' ? (childOf(first, 'value') ?? first) : first;
    const variable = bindingOf(argument);
    if (variable && searched.has(variable)) return;
    if (variable) searched.add(variable);
    for (const source of variable?.mentions.filter(binds).map(({ node }) => node.parent!) ?? [argument]) {
      const strings = findAll(source, ({ type }) => type === 'string_content').map(textOf);
      // In pandas' `query`, a bare word is a column and `@word` is a variable.
      const code = name === 'query' ? (strings.join(' ').match(/@\s*\p{XID_Continue}+/gu) ?? []) : strings;
      for (const word of code.flatMap(wordsOf)) found.quoted.set(word, `${name}()`);
    }
  }

  for (const { key, node, scope, role, binding } of names.mentions) {
    if (role !== 'read') continue;
    if (FRAME_READERS.has(key) && !binding) expose(scope, key);
    else if (file.frameReaders.has(key)) expose(scope, `${key}()`);
    else if (!BUILTIN_READERS.has(key)) noteStrings(key, node);
    else if (mayBeBuiltin(key, binding, textOf) && readsCaller(key, node)) expose(scope, `${key}()`);
  }
  for (const { name: node, scope } of names.attributes) {
    const name = textOf(node);
    const attribute = node.parent!;
    if (FRAME_READERS.has(name)) expose(scope, name);
    else if (file.frameReaders.has(name)) expose(scope, `${name}()`);
    else if (!/^_*builtins_*\./.test(textOf(attribute))) noteStrings(name, attribute);
    else if (BUILTIN_READERS.has(name) && readsCaller(name, attribute)) expose(scope, `${name}()`);
  }
  for (const scope of names.functions.values()) {
    const name = textOf(childOf(scope.node, 'name') ?? scope.node);
    if (file.inspected.has(name)) expose(scope, `the inspection of ${name}`);
  }
  return found;
}

/** A local hides the builtin, unless it is the builtin: `eval=eval`, or `from builtins import eval`. */
function mayBeBuiltin(name: string, binding: Binding | undefined, textOf: (span: Span) => string): boolean {
  if (!binding || !isLocal(binding)) return true;
  const { node, pin } = binding.declaration;
  const value = childOf(node.parent!, 'value') ?? valueAssignedTo(node);
  return pin !== undefined || (value !== undefined && wordsOf(textOf(value)).at(-1) === name);
}
