import { contains } from '../../syntax/edits';
import { childOf, closest, findAll, type SyntaxNode } from '../../syntax/node';
import { initializerOf, inScope, isBlank, isWritten, type Local, type Use } from './bindings';
import { nameAt, spellingRefusal } from './identifiers';
import { childOfType, isConstructorCall, statementsOf, writeTo } from './nodes';
import type { Unit } from './unit';

/** Spring's annotations that take the parameter's own name when they are given none. */
const NAME_BINDING =
  /^@(?:[\w.]+\.)?(PathVariable|RequestParam|RequestHeader|RequestPart|CookieValue|MatrixVariable|RequestAttribute|SessionAttribute)\b(?!\s*\((?:\s*[^\s=)]+\s*\)|[^]*\b(?:value|name)\s*=))/;
/** The nodes that carry a pattern variable to the places where it is in scope. */
const CONDITION = /^(binary|unary|parenthesized|ternary|instanceof)_expression$|pattern|^guard$/;

/** Why no new name is safe for a local, if none is. */
export function variableRefusal(unit: Unit, local: Local): string | undefined {
  const { name } = local;
  if (local.form === 'component')
    return `${name} is a record component: it also names a field and an accessor (JLS 8.10.3).`;
  if (unit.damage.mentions(name)) return `${name} appears in code that doesn’t parse, so its uses aren’t certain.`;
  if (local.form === 'parameter') {
    const reason = parameterRefusal(unit, local);
    if (reason) return reason;
  }
  if (local.uses.some((use) => mayBeInherited(unit, local, use))) {
    return `Inside the local class, ${name} may mean a field inherited from a class that isn’t at hand (JLS 6.4.1).`;
  }
  return local.doubt;
}

function parameterRefusal({ text }: Unit, { name, declaration }: Local): string | undefined {
  const holder = declaration.parent?.parent;
  if (!holder || declaration.parent!.type !== 'formal_parameters') return undefined;
  if (holder.type === 'constructor_declaration' && holder.parent?.parent?.type === 'record_declaration') {
    // Every other constructor of a record must call this(…).
    const isCanonical = !statementsOf(childOf(holder, 'body')!).some((it) => isConstructorCall(text, it));
    if (isCanonical)
      return 'A canonical constructor’s parameters must have the names of the record’s components (JLS 8.10.4.1).';
  }
  const annotationsOf = (node: SyntaxNode): string[] =>
    childOfType(node, 'modifiers')?.children.map(({ start, end }) => text.slice(start, end)) ?? [];
  const binding = annotationsOf(declaration).flatMap((it) => NAME_BINDING.exec(it)?.[1] ?? []);
  if (binding.length > 0) return `@${binding[0]} reads this parameter’s name at run time.`;
  const isQuoted = annotationsOf(holder).some((it) => it.match(/#[\w$]+/g)?.includes(`#${name}`));
  return isQuoted ? `An annotation of the method refers to #${name} by name.` : undefined;
}

/** Looks for signs that a use inside a class with an unseen supertype is not the captured local that it seems. */
function mayBeInherited({ text, bindings }: Unit, local: Local, use: Use): boolean {
  if (use.nest === local.nest || bindings.fieldBetween(use.nest, local.nest, local.name) !== 'unseen') return false;
  // Only a local that has its one value by now can be captured (JLS 8.1.3).
  const value = initializerOf(local);
  if (writeTo(use.node) || (value && contains(value, use.node))) return true;
  if (isBlank(local) ? !isWritten(local) : isWritten(local)) return true;

  const isField = (node: SyntaxNode): boolean => node.field === 'field' && nameAt(text, node) === local.name;
  for (let nest = use.nest; nest && nest !== local.nest; nest = nest.outer) {
    if (bindings.classes.fieldOf(nest.body, local.name) !== 'unseen') continue;
    // A constructor often keeps its argument in a field of the same name.
    const passed = childOf(nest.body.parent!, 'arguments')?.children ?? [];
    if (passed.some((argument) => bindings.localOf(argument) === local)) return true;
    if (findAll(nest.body, isField).some(({ parent }) => /^(this|super)$/.test(parent!.children[0]!.type))) return true;
  }
  return false;
}

/** Why a renameable local can't take this name, if it can't. */
export function nameRefusal(unit: Unit, local: Local, name: string): string | undefined {
  const { bindings } = unit;
  const reason = declarationRefusal(unit, local, name);
  if (reason) return reason;
  const others = bindings.localsNamed(name);
  if (
    local.form === 'pattern' &&
    others.some((it) => it.form === 'pattern' && conditionOf(it) === conditionOf(local))
  ) {
    return `Another pattern of the same condition declares ${name} (JLS 6.3.1).`;
  }
  if (bindings.usesNamed(name).some(({ node }) => annotates(node, local))) {
    return `An annotation of the declaration uses another ${name}, which javac would take for this one.`;
  }
  for (const { node, nest } of local.uses) {
    if (nest === local.nest) continue;
    const field = bindings.fieldBetween(nest, local.nest, name);
    if (typeof field === 'object') return `Inside the local class, ${name} would mean its field (JLS 6.4.1).`;
    if (others.some((other) => other.node.start > local.node.start && inScope(other, node.start))) {
      return `Inside the local class, ${name} would mean the variable that is declared there (JLS 6.4.1).`;
    }
    if (field === 'unseen' && looksLikeField(unit.text, name)) {
      return `The local class extends a class that isn’t at hand, and ${name} may be one of its fields (JLS 6.4.1).`;
    }
  }
  return undefined;
}

/** Why a variable with this place and scope can't be declared with this name, if it can't. */
export function declarationRefusal(
  { bindings, damage }: Unit,
  place: Pick<Local, 'nest' | 'scopes'> & { node: { start: number } },
  name: string,
): string | undefined {
  const misspelt = spellingRefusal(name);
  if (misspelt) return misspelt;
  if (damage.mentions(name)) return `${name} appears in code that doesn’t parse, so it may be taken.`;

  const clashes = (other: Local): boolean =>
    other.nest?.body === place.nest?.body &&
    (inScope(other, place.node.start) ||
      inScope(place, other.node.start) ||
      other.scopes.some(({ start }) => inScope(place, start)) ||
      place.scopes.some(({ start }) => inScope(other, start)));
  if (bindings.localsNamed(name).some(clashes))
    return `A variable called ${name} is already declared in this scope (JLS 6.4).`;

  const isCaptured = ({ node, nest, local }: Use): boolean =>
    inScope(place, node.start) &&
    !(local && inScope(place, local.node.start)) &&
    typeof bindings.fieldBetween(nest, place.nest, name) !== 'object';
  if (bindings.usesNamed(name).some(isCaptured)) {
    return `${name} already means something else in this scope, and the variable would hide it (JLS 6.4).`;
  }
  return undefined;
}

function conditionOf({ node }: Local): SyntaxNode | undefined {
  let condition = node.parent!;
  while (CONDITION.test(condition.parent!.type)) condition = condition.parent!;
  return condition.parent!.type === 'switch_label' ? condition.parent : condition;
}

function annotates(use: SyntaxNode, { declaration, form, scopes }: Local): boolean {
  const header = form === 'parameter' ? (declaration.parent?.parent ?? declaration) : declaration;
  const isBefore = header.start <= use.start && use.start < (scopes[0]?.start ?? 0);
  return isBefore && closest(use, ({ type }) => type === 'annotation') !== undefined;
}

/** A constant's name, or one that the file already uses. */
function looksLikeField(text: string, name: string): boolean {
  if (!/\p{Ll}/u.test(name)) return true;
  return new RegExp(`(?<![\\w$])${name.replaceAll('$', '\\$')}(?![\\w$(])`).test(text);
}
