import { childOf, childrenOf, closest, findAll, partsOf, type SyntaxNode } from '../../../syntax/node';
import type { Rewrite } from '../../language';
import { type Bindings, isPrimitive, type Local } from '../bindings';
import { isLiteral } from '../constants';
import { nameAt } from '../identifiers';
import {
  BLOCKS,
  isBoundary,
  isConstructorCall,
  isSwitchStatement,
  ownNodes,
  PRIMITIVES,
  statementsOf,
  TRIES,
  writeTo,
} from '../nodes';
import type { Unit } from '../unit';
import { replace } from './layout';

interface Effects {
  /** Every name in the statement, and those that it declares or assigns. */
  names: Set<string>;
  changes: string[];
  /** It works on locals alone, and can't throw. */
  isPure: boolean;
}

/**
 * Swaps two neighbours where neither uses a name that the other changes, and one can't be observed at all.
 *
 *     int count = 0; save(row);   →   save(row); int count = 0;
 */
export function permuteStatements(unit: Unit, fn: SyntaxNode): Rewrite[] {
  const source = ({ start, end }: SyntaxNode): string => unit.text.slice(start, end);
  return ownNodes(fn, ({ type }) => BLOCKS.has(type)).flatMap((block) => {
    const statements = statementsOf(block);
    const effects = statements.map((statement) => effectsOf(unit, statement));
    const isGuarded = TRIES.has(closest(block, (it) => it === fn || TRIES.has(it.type) || isBoundary(it))!.type);
    return statements.slice(1).flatMap((second, index) => {
      const first = statements[index]!;
      const [a, b] = [effects[index], effects[index + 1]];
      if (!a || !b || source(first) === source(second)) return [];
      if (a.changes.some((name) => b.names.has(name)) || b.changes.some((name) => a.names.has(name))) return [];
      // If the other one throws, a catch or finally clause could see whether an assignment had happened.
      const isUnseen = (it: Effects, node: SyntaxNode): boolean =>
        it.isPure && (!isGuarded || node.type !== 'expression_statement');
      if (!(a.isPure && b.isPure) && !isUnseen(a, first) && !isUnseen(b, second)) return [];
      const edits = [replace(first, source(second)), replace(second, source(first))];
      return { site: { start: first.start, end: second.end }, edits };
    });
  });
}

function effectsOf({ text, bindings }: Unit, statement: SyntaxNode): Effects | undefined {
  const isDeclaration = statement.type === 'local_variable_declaration';
  if (!isDeclaration && statement.type !== 'expression_statement') return undefined;
  if (isConstructorCall(text, statement) || isSwitchStatement(statement.children[0]!)) return undefined;
  const identifiers = findAll(statement, ({ type }) => type.endsWith('identifier'));
  const declarators = childrenOf(statement, 'declarator');
  const changed = [...identifiers.filter(writeTo), ...declarators.map((it) => childOf(it, 'name')!)];
  const isPrimitiveType = PRIMITIVES.has(childOf(statement, 'type')?.type ?? '');
  return {
    names: new Set(identifiers.map((node) => nameAt(text, node))),
    changes: changed.map((node) => nameAt(text, node)),
    isPure: isDeclaration
      ? declarators.every((it) => isPureValue(bindings, childOf(it, 'value'), isPrimitiveType))
      : isPureStore(bindings, statement.children[0]!),
  };
}

/** A local that is certainly the one meant: inside a local class, its name could be an inherited field's. */
function ownLocal(bindings: Bindings, node: SyntaxNode): Local | undefined {
  const use = bindings.uses.get(node);
  return use?.nest === use?.local?.nest && !use?.local?.doubt ? use?.local : undefined;
}

function isPureStore(bindings: Bindings, expression: SyntaxNode): boolean {
  if (expression.type !== 'assignment_expression' && expression.type !== 'update_expression') return false;
  const target = ownLocal(bindings, partsOf(expression)[0]!);
  const operator = childOf(expression, 'operator')?.type;
  if (!target || operator === '/=' || operator === '%=') return false;
  // The type of a `var` isn't known, so it may unbox.
  const isReference =
    !isPrimitive(target) && nameAt(bindings.text, childOf(target.declaration, 'type') ?? target.node) !== 'var';
  return (isPrimitive(target) || operator === '=') && isPureValue(bindings, childOf(expression, 'right'), !isReference);
}

/** Copying a reference is pure, but unboxing one can throw. */
function isPureValue(bindings: Bindings, value: SyntaxNode | undefined, unboxes: boolean): boolean {
  if (!value || (!unboxes && (value.type === 'null_literal' || ownLocal(bindings, value)))) return true;
  return findAll(value, ({ named }) => named).every((node) => isPureOperation(bindings, node));
}

function isPureOperation(bindings: Bindings, node: SyntaxNode): boolean {
  switch (node.type) {
    case 'identifier': {
      const local = ownLocal(bindings, node);
      return local !== undefined && isPrimitive(local);
    }
    case 'binary_expression':
      return !/[/%]/.test(childOf(node, 'operator')!.type);
    case 'parenthesized_expression':
    case 'unary_expression':
    case 'ternary_expression':
    case 'cast_expression':
      return true;
    default:
      return isLiteral(node) || PRIMITIVES.has(node.type) || /_fragment$|^escape_sequence$/.test(node.type);
  }
}
