import { LRUCache } from 'lru-cache';
import { contains } from '../../syntax/edits';
import { childOf, childrenOf, closest, findAll, isComment, type SyntaxNode } from '../../syntax/node';
import type { Parse } from '../language';
import { initializerOf, inScope, isBlank, isWritten, type Local, type Nest, type Use } from './bindings';
import { Classes } from './classes';
import { isAlwaysTrue, mayBeConstant } from './constants';
import { JUMPS } from './flow';
import { nameAt, spellingRefusal, wordsIn } from './identifiers';
import {
  BLOCKS,
  CLASS_BODIES,
  hasModifier,
  isBoundary,
  isSwitchStatement,
  statementsOf,
  TYPE_DECLARATIONS,
  withoutParentheses,
} from './nodes';
import type { Place } from './points';
import { declarationRefusal } from './renaming';
import { parseStatement } from './repair';
import { endOfDeclarations } from './scopes';
import { Source } from './sources';
import { analyseUnit, type Unit } from './unit';

/** A statement that is sound in itself, with what it asks of the place where it goes. */
export interface Candidate {
  unit: Unit;
  statement: SyntaxNode;
  /** The names that it uses but doesn't declare. */
  free: Use[];
  labels: string[];
  classNames: string[];
}

/** JLS 14.8. */
const STATEMENT_EXPRESSION = /^(assignment_expression|update_expression|method_invocation|object_creation_expression)$/;
const NOT_LOCAL = /^(import|package|module|annotation_type)_declaration$/;

/** Searches and data set runs try the same few statements at many places. */
const candidates = new LRUCache<string, Candidate | string>({ max: 256 });

/** The statement, or why it can go nowhere. */
export function readCandidate(parse: Parse, text: string): Candidate | string {
  if (!candidates.has(text)) candidates.set(text, checkCandidate(parse, text));
  return candidates.get(text)!;
}

function checkCandidate(parse: Parse, text: string): Candidate | string {
  const root = parseStatement(parse, text);
  const unit = analyseUnit(text, root, 0, new Classes(new Source(text, root, undefined), parse, {}));
  const [statement, ...more] = root.type === 'block' ? statementsOf(root) : [];
  if (!statement || more.length > 0 || unit.damage.any || findAll(root, ({ missing }) => missing).length > 0) {
    return 'That is not exactly one Java statement.';
  }
  for (const node of findAll(statement, ({ named }) => named)) {
    const reason = formRefusal(unit, node) ?? effectRefusal(unit, node);
    if (reason) return reason;
  }
  if (unit.flow.completes(statement) !== 'yes')
    return 'The statement may never complete, so what follows would be unreachable (JLS 14.22).';

  for (const local of unit.bindings.locals) {
    const reason = spellingRefusal(local.name) ?? ownLocalRefusal(unit, local);
    if (reason) return reason;
  }
  const namesOf = (test: (node: SyntaxNode) => boolean): string[] =>
    findAll(statement, test).map((node) => nameAt(text, childOf(node, 'name') ?? node.children[0]!));
  return {
    unit,
    statement,
    free: [...unit.bindings.uses.values()].filter(({ local }) => !local),
    labels: namesOf(({ type }) => type === 'labeled_statement'),
    classNames: namesOf(({ type }) => TYPE_DECLARATIONS.has(type)),
  };
}

/** What the grammar lets through but the language doesn't. */
function formRefusal({ text, bindings }: Unit, node: SyntaxNode): string | undefined {
  const { type, parent } = node;
  if (NOT_LOCAL.test(type)) return 'That declaration can’t be inside a function (JLS 14.2).';
  const isValue = parent!.type === 'switch_rule' && !isSwitchStatement(parent!.parent!.parent!);
  if (type === 'expression_statement' && !isValue) {
    const expression = node.children[0]!;
    if (!STATEMENT_EXPRESSION.test(expression.type) && !isSwitchStatement(expression)) {
      return 'Only an assignment, an increment, a call or a new can stand as a statement (JLS 14.8).';
    }
  }
  if (type === 'local_variable_declaration') {
    if (!BLOCKS.has(parent!.type) && node.field !== 'init')
      return 'A declaration can’t be the body of a statement (JLS 14.5).';
    const modifiers = node.children[0]!.type === 'modifiers' ? node.children[0]!.children : [];
    if (modifiers.some((it) => !it.named && it.type !== 'final')) return 'A local’s only modifier is final (JLS 14.4).';
    const written = nameAt(text, childOf(node, 'type')!);
    const values = childrenOf(node, 'declarator').map((it) => childOf(it, 'value')?.type ?? 'null_literal');
    if (written === 'void') return 'A variable can’t be void (JLS 14.4).';
    if (written === 'var' && (values.length > 1 || /^(null|lambda|method_reference|array_init)/.test(values[0]!))) {
      return 'var needs one variable, and a value with a type of its own (JLS 14.4.1).';
    }
  }
  const condition = type === 'while_statement' || type === 'for_statement' ? childOf(node, 'condition') : undefined;
  if (condition && mayBeConstant(bindings, condition) && isAlwaysTrue(bindings, condition) !== 'yes') {
    return 'The loop’s condition may be a constant, which could make its body unreachable (JLS 14.22).';
  }
  return undefined;
}

function effectRefusal({ bindings, flow }: Unit, node: SyntaxNode): string | undefined {
  if (JUMPS.has(node.type)) {
    const stays = /^(return|throw)/.test(node.type) ? closest(node, isBoundary) : flow.targetOf(node);
    if (!stays) return 'A statement that jumps or throws would change what the function does.';
    const next = node.parent!.children.find((it) => it.start >= node.end && it.named && !isComment(it));
    if (next && BLOCKS.has(node.parent!.type)) return 'Part of the statement is unreachable (JLS 14.22).';
  }
  if (node.type === 'assignment_expression' || node.type === 'update_expression') {
    const target = withoutParentheses(node.children.find(({ named }) => named)!);
    if (!bindings.localOf(target))
      return 'A statement that assigns to something it doesn’t declare would change what the function does.';
  }
  return undefined;
}

function ownLocalRefusal(unit: Unit, local: Local): string | undefined {
  const { name } = local;
  const clashes = (other: Local): boolean =>
    other !== local && other.nest === local.nest && inScope(other, local.node.start);
  if (unit.bindings.localsNamed(name).some(clashes)) return `The statement declares ${name} twice (JLS 6.4).`;
  if (hasModifier(local.declaration, 'final') && !isBlank(local) && isWritten(local))
    return `${name} is final (JLS 4.12.4).`;
  const isRead = ({ node }: Use): boolean => node.field !== 'left' || childOf(node.parent!, 'operator')?.type !== '=';
  for (const { node } of local.uses.filter(isRead)) {
    const reason = readRefusal(unit, local, node, node.start, false);
    if (reason) return reason;
  }
  return undefined;
}

/** Why the statement can't go at this place, if it can't. */
export function admissionRefusal(unit: Unit, place: Place, candidate: Candidate): string | undefined {
  const { block, offset } = place;
  const { bindings } = unit;
  const nest = nestOf(block, unit.root);
  for (const local of candidate.unit.bindings.locals.filter((it) => !it.nest)) {
    const outlives =
      local.declaration === candidate.statement ||
      (local.form === 'pattern' && candidate.unit.bindings.introducers.has(candidate.statement));
    const scopes = outlives ? [{ start: offset, end: endOfDeclarations(block) }] : [];
    const reason = declarationRefusal(unit, { nest, scopes, node: { start: offset } }, local.name);
    if (reason) return reason;
  }
  for (const { name, node } of candidate.free) {
    if (unit.damage.mentions(name) && bindings.localsNamed(name).length > 0)
      return `${name} appears in code that doesn’t parse.`;
    const local = bindings.localsNamed(name).findLast((it) => inScope(it, offset));
    const isVariable = local !== undefined || typeof bindings.classes.fieldAround(block, name) === 'object';
    if (isVariable && node.field === 'object' && /^[A-Z].*[a-z]/.test(name)) {
      return `${name} is a variable here, which hides the class of that name (JLS 6.4.2).`;
    }
    const reason = local
      ? readRefusal(unit, local, block, offset, closest(node, isBoundary) !== undefined)
      : outsiderRefusal(unit, block, name, node);
    if (reason) return reason;
  }
  const isLabel = (node: SyntaxNode): boolean =>
    node.type === 'labeled_statement' && candidate.labels.includes(unit.flow.labelOf(node)!);
  if (candidate.labels.length > 0 && closest(block, isLabel))
    return 'A statement around this place has the same label (JLS 14.7).';
  const taken = candidate.classNames.find((name) => wordsIn(unit.text, { start: 0, end: unit.text.length }).has(name));
  return taken && `The file already uses the name ${taken}, which a local class could hide (JLS 6.4).`;
}

function nestOf(node: SyntaxNode, root: SyntaxNode): Nest | undefined {
  const body = closest(node, (it) => it === root || CLASS_BODIES.has(it.type))!;
  return body === root ? undefined : { body, outer: nestOf(body.parent!, root) };
}

/** A name that is no local here may be a field, a class or a package. */
function outsiderRefusal({ bindings }: Unit, block: SyntaxNode, name: string, node: SyntaxNode): string | undefined {
  const field = bindings.classes.fieldAround(block, name);
  if (typeof field === 'object') return undefined;
  const isUnknown =
    field === undefined &&
    node.field !== 'object' &&
    !/^(method_reference|switch_label|scoped_type_identifier)$/.test(node.parent!.type);
  return isUnknown || bindings.localsNamed(name).length > 0 ? `${name} is not in scope here (JLS 6.3).` : undefined;
}

/** Why a local that is in scope can't be read at `offset`, which is inside `at`. */
function readRefusal(unit: Unit, local: Local, at: SyntaxNode, offset: number, inClosure: boolean): string | undefined {
  if (!isAssigned(unit, local, at, offset)) return `${local.name} may have no value yet (JLS 16).`;
  const boundary = closest(at, isBoundary);
  const isCaptured = inClosure || (boundary !== undefined && !contains(boundary, local.node));
  const isFixed = hasModifier(local.declaration, 'final') || !isWritten(local);
  return isCaptured && !isFixed
    ? `${local.name} is not effectively final, so it can’t be captured (JLS 15.27.2).`
    : undefined;
}

/** Part of definite assignment (JLS 16): by the declaration, or by an earlier statement of a block around the place. */
function isAssigned({ bindings }: Unit, local: Local, at: SyntaxNode, offset: number): boolean {
  if (local.declaration.type !== 'local_variable_declaration')
    return local.declaration.type !== 'resource' || offset >= local.declaration.end;
  const value = initializerOf(local);
  const stores = bindings.usesNamed(local.name).flatMap(({ node, local: used }) => {
    const statement = node.parent!.parent;
    const isStore = used === local && node.field === 'left' && node.parent!.type === 'assignment_expression';
    return isStore && statement?.type === 'expression_statement' && BLOCKS.has(statement.parent!.type) ? statement : [];
  });
  const precedes = (end: number, { parent }: SyntaxNode): boolean =>
    end <= offset && closest(at, (it) => it === parent) !== undefined;
  return (value !== undefined && precedes(value.end, local.declaration)) || stores.some((it) => precedes(it.end, it));
}
