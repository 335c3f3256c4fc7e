import { type Outcome, refuse } from '../../syntax/edits';
import { indentationAt } from '../../syntax/lines';
import { childOf, findAll, type SyntaxNode } from '../../syntax/node';
import type { Parse } from '../language';
import { bindNames } from './binder';
import { blocksOf, hasRoom } from './blocks';
import { constantTruth, isBoundBefore, isJump, type Step } from './flow';
import { blockOf, enclosingNodes, hasToken, isBareString, isLoop, operandsOf } from './grammar';
import { isBuiltinName } from './identifiers';
import { isFirstInBody } from './points';
import { binds, homeOf, isLocal, type Mention, newScope, type Scope } from './scopes';
import { isStrictlyValid } from './strict-syntax';
import type { Unit } from './unit';
import { encodingRefusal, newNameRefusal } from './variables';

/** Checks one statement for the place before `step`. What its calls do is the user's choice. */
export function admit(unit: Unit, scope: Scope, step: Step, statement: string, parse: Parse): Outcome {
  const text = statement.replace(/\r\n?/g, '\n') + '\n';
  using parsed = parse(text);
  const root = parsed.copy(parsed.root);
  const [node, ...others] = operandsOf(root);
  if (!node || others.length > 0 || parsed.root.hasError || !isStrictlyValid(root, text)) {
    return refuse('This is not one Python 3 statement.');
  }
  if (isFirstInBody(step) && isBareString(node)) return refuse('The string would become the docstring.');

  const nodes = findAll(node, () => true);
  const blocks = nodes.reduce((sum, part) => sum + blocksOf(part), 0);
  if (blocks > 0 && !hasRoom(step.node, indentationAt(unit.text, step.node.start), blocks)) {
    return refuse('Python allows no more nested blocks here.');
  }
  const inserted = Object.assign(newScope('function', root, undefined), { className: scope.className });
  const { mentions } = bindNames(root, inserted, text, () => false);
  const reasons = [
    encodingRefusal(unit, statement),
    ...nodes.map((part) => effectRefusal(part, text)),
    ...mentions
      .filter(({ binding }) => !binding || binding.scope === inserted)
      .map((mention) => mentionRefusal(unit, scope, step, mention, text)),
  ];
  const reason = reasons.find(Boolean);
  return reason ? refuse(reason) : { ok: true, edits: [] };
}

function effectRefusal(node: SyntaxNode, text: string): string | undefined {
  const isStore = /^(?:attribute|subscript)$/.test(node.type) && isTarget(node);
  if (isStore || /^(?:augmented_assignment|delete_statement)$/.test(node.type)) {
    return 'The statement would change a value that the program has.';
  }
  if (/^(?:global_statement|nonlocal_statement|wildcard_import|future_import_statement)$/.test(node.type)) {
    return 'The statement would change what names refer to.';
  }
  if (node.type === 'yield' || node.type === 'await' || hasToken(node, 'async')) {
    return 'A yield or await would change what kind of function this is, or where it pauses.';
  }
  if (isJump(node) && !staysInside(node)) return 'A return, raise, break or continue would change what runs next.';
  if (node.type === 'assert_statement' && constantTruth(operandsOf(node)[0], text) === false) {
    return 'This assertion always fails.';
  }
  if (node.type === 'while_statement' && constantTruth(childOf(node, 'condition'), text)) {
    return hasToken(blockOf(node)!, 'break_statement') ? undefined : 'This loop may never end.';
  }
  return undefined;
}

function isTarget(node: SyntaxNode): boolean {
  while (node.parent && /pattern|^(?:tuple|list)$/.test(node.parent.type) && node.field !== 'alias') node = node.parent;
  const holder = node.parent?.type ?? '';
  // The grammar takes `type(x).size = 1` for an alias.
  if (holder === 'type') return node.parent!.field === 'left';
  return node.field === 'alias' || (node.field === 'left' && /assignment|^for_/.test(holder));
}

/** A jump within the statement's own loop, or its own function. */
function staysInside(jump: SyntaxNode): boolean {
  const around = enclosingNodes(jump);
  if (/^(?:return|raise)/.test(jump.type)) return around.at(-1)!.parent?.type === 'function_definition';
  return around.some((node) => node.type === 'block' && isLoop(node.parent!));
}

function mentionRefusal(unit: Unit, scope: Scope, step: Step, mention: Mention, text: string): string | undefined {
  const { key, node, binding: own } = mention;
  const name = text.slice(node.start, node.end);
  if (binds(mention)) return newNameRefusal(unit, scope, name);
  if (own) {
    const readsItself =
      own.declaration.node.parent?.type === 'assignment' && node.end <= own.declaration.node.parent.end;
    return readsItself ? `${name} has no value yet.` : undefined;
  }
  const isDeclaredLater = (other: Mention): boolean =>
    other.role === 'declare' && other.scope === scope && other.key === key && other.node.start >= step.node.start;
  if (scope.declared.has(key) && unit.mentions.some(isDeclaredLater)) {
    return `${name} can't be used before its ${scope.declared.get(key)} statement.`;
  }
  const binding = homeOf(key, scope)?.bindings.get(key);
  const isOuter = binding ? binding.scope !== scope && isLocal(binding) : key === 'super' || key === '__class__';
  if (isOuter && !scope.free.has(key))
    return `The function would capture ${name}, keeping it alive and showing it to locals().`;
  if (isDead(node, text)) return undefined;
  if (binding?.scope === scope)
    return isBoundBefore(binding, step.node) ? undefined : `${name} may have no value here.`;
  const mayExist = binding !== undefined || isBuiltinName(key) || unit.file.hasStarImport || unit.file.hasWord(key);
  return mayExist ? undefined : `${name} is not defined.`;
}

/** In the body of `if False:` or `while False:`. */
function isDead(node: SyntaxNode, text: string): boolean {
  return enclosingNodes(node).some(
    ({ type, parent }) => type === 'block' && constantTruth(childOf(parent!, 'condition'), text) === false,
  );
}
