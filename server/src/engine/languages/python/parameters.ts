import { childOf, findAll, type SyntaxNode } from '../../syntax/node';
import { argumentsOf, callOf, operandsOf, parameterName, valueAssignedTo } from './grammar';
import { normalised, wordsOf } from './identifiers';
import { memoised } from './memoised';
import { type Binding, isLocal, type Scope } from './scopes';
import type { Unit } from './unit';

/** How the parameters of one function or lambda can be reached by name. */
export interface Signature {
  /** Parameters that a keyword can't reach: those before `/`, `*args` and `**kwargs`. */
  unnamed: Set<SyntaxNode | undefined>;
  /** The `self` or `cls` of a method, which the method call itself passes. */
  receiver: SyntaxNode | undefined;
  takesAnyKeyword: boolean;
  /** The keywords that calls pass. Undefined if there may be calls that can't be seen. */
  keywords: Set<string> | undefined;
  /** The words in the decorators' arguments, where a decorator can be told a parameter's name. */
  decoratorWords: Set<string>;
}

const RECEIVERS = new Set(['self', 'cls', 'mcs', 'mcls', 'metacls']);

/** A parameter's name is part of the function's interface, unless no call can use it. */
export function parameterRefusal(unit: Unit, { key, scope, declaration: { node } }: Binding): string | undefined {
  const { unnamed, receiver, takesAnyKeyword, keywords, decoratorWords } = signatureOf(scope, unit);
  const name = normalised(unit.textOf(node));
  const fn = childOf(scope.node, 'name');
  if (decoratorWords.has(name)) return `A decorator is given the name ${name}.`;
  if (fn && unit.file.introspection.signed.has(unit.textOf(fn))) return `This file reads the function's signature.`;
  if (unnamed.has(node)) return undefined;
  if (node === receiver && !unit.file.passesKeyword(name)) {
    return takesAnyKeyword
      ? `The method takes any keyword, and one that a caller passes could clash with the new name. Put "/" after ${name} to allow this.`
      : undefined;
  }
  if (!keywords) {
    return `A caller that can't be seen from here could pass ${name} by keyword. Parameters before "/" can be renamed.`;
  }
  return keywords.has(name) || keywords.has(key) ? `A caller passes ${name} by keyword.` : undefined;
}

/** Whether a call passes a keyword that the parameter would take under this new name. */
export function wouldTakeKeyword(unit: Unit, { scope, declaration }: Binding, key: string): boolean {
  if (declaration.role !== 'parameter') return false;
  const { unnamed, keywords } = signatureOf(scope, unit);
  return !unnamed.has(declaration.node) && keywords?.has(key) === true;
}

const signatureOf = memoised((scope: Scope, unit: Unit): Signature => {
  const parameters = operandsOf(childOf(scope.node, 'parameters'));
  const slash = parameters.findIndex(({ type }) => type === 'positional_separator');
  const stars = parameters.map((parameter) => /^\**/.exec(unit.textOf(parameter))![0].length);
  const decorators = scope.node.field === 'definition' ? operandsOf(scope.node.parent).slice(0, -1) : [];
  const first = parameters[0] && parameterName(parameters[0]);
  const isMethod =
    scope.kind === 'function' &&
    (scope.parent!.kind === 'types' ? scope.parent!.parent : scope.parent)?.kind === 'class' &&
    !decorators.some((decorator) => unit.textOf(decorator).includes('staticmethod'));
  const told = decorators.flatMap((decorator) =>
    findAll(decorator, ({ type, field }) => type === 'string_content' || field === 'name'),
  );
  return {
    unnamed: new Set(parameters.filter((_, index) => index < slash || stars[index]).map(parameterName)),
    receiver: isMethod && first && RECEIVERS.has(unit.textOf(first)) ? first : undefined,
    takesAnyKeyword: stars.includes(2),
    keywords: decorators.length > 0 ? undefined : keywordsPassed(unit, scope.node),
    decoratorWords: new Set(told.map(unit.textOf).flatMap(wordsOf)),
  };
});

function keywordsPassed(unit: Unit, definition: SyntaxNode): Set<string> | undefined {
  const target = definition.type === 'lambda' ? definition.parent!.children[0]! : childOf(definition, 'name');
  if (definition.type === 'lambda' && valueAssignedTo(target!) !== definition) return keywordsAt(unit, [definition]);
  const binding = target?.type === 'identifier' ? unit.mentionAt.get(target.start)?.binding : undefined;
  return binding && keywordsThrough(binding, unit);
}

/** Other code can reach a global, an attribute, and a local that is read by name. */
const keywordsThrough = memoised((binding: Binding, unit: Unit): Set<string> | undefined => {
  const { exposed, shown } = unit.reflection;
  if (!isLocal(binding) || exposed.has(binding.scope) || shown.has(binding)) return undefined;
  const uses = binding.mentions.filter(({ role }) => role === 'read').map(({ node }) => node);
  return keywordsAt(unit, uses);
});

/** `uses` are the expressions whose value is the function. */
function keywordsAt(unit: Unit, uses: SyntaxNode[]): Set<string> | undefined {
  const keywords = new Set<string>();
  for (const use of uses) {
    const call = callOf(use);
    if (!call && !isCalledByBuiltin(unit, use)) return undefined;
    for (const argument of call ? argumentsOf(call) : []) {
      if (argument.type === 'dictionary_splat') return undefined;
      if (argument.type === 'keyword_argument') keywords.add(normalised(unit.textOf(argument.children[0]!)));
    }
  }
  return keywords;
}

/** `sorted`, `min` and `max` call their `key`, and `map` and `filter` their function, by position. */
function isCalledByBuiltin(unit: Unit, use: SyntaxNode): boolean {
  const isKey = use.parent?.type === 'keyword_argument' && unit.textOf(use.parent.children[0]!) === 'key';
  const call = (isKey ? use.parent : use)?.parent?.parent;
  if (call?.type !== 'call' || !(isKey || argumentsOf(call)[0] === use)) return false;
  const callee = call.children[0]!;
  const name = unit.textOf(callee);
  if (!(isKey ? ['sorted', 'min', 'max'] : ['map', 'filter']).includes(name)) return false;
  return !unit.mentionAt.get(callee.start)?.binding && !unit.file.rebinds(name);
}
