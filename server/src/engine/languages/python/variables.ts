import { closest } from '../../syntax/node';
import type { Variable } from '../language';
import { isAscii, isDunder, normalised, spellingRefusal, storedName } from './identifiers';
import { parameterRefusal, wouldTakeKeyword } from './parameters';
import type { Binding, Scope } from './scopes';
import type { Unit } from './unit';

export function describeVariable(unit: Unit, binding: Binding): Variable {
  const { node, role } = binding.declaration;
  const refusal = observer(unit, binding) ?? (role === 'parameter' ? parameterRefusal(unit, binding) : undefined);
  return {
    name: unit.textOf(node),
    kind: role === 'parameter' ? 'parameter' : 'local',
    declaration: { start: node.start, end: node.end },
    occurrences: binding.mentions.map(({ node: { start, end } }) => ({ start, end })),
    ...(refusal && { refusal }),
  };
}

/** Why the program may reach a variable other than through its mentions, or see how it is spelt. */
export function observer(unit: Unit, binding: Binding): string | undefined {
  const name = normalised(unit.textOf(binding.declaration.node));
  const reader = unit.reflection.exposed.get(binding.scope) ?? unit.reflection.shown.get(binding);
  if (unit.damage?.total) return 'The function has a syntax error that hides its scopes.';
  if (reader) return `${name} can be read by name, through ${reader}.`;
  if (isDunder(name)) return `Python and its tools look up names like ${name}, with two underscores at each end.`;
  return binding.mentions.find(({ pin }) => pin)?.pin ?? unseenUse(unit, name);
}

/** Why a variable can't take a name, if it can't. */
export function renameRefusal(unit: Unit, binding: Binding, name: string): string | undefined {
  const key = storedName(name, binding.scope.className);
  if (key === binding.key && normalised(name) === key) return spellingRefusal(name) ?? encodingRefusal(unit, name);
  const reason = newNameRefusal(unit, binding.scope, name);
  if (reason) return reason;
  if (wouldTakeKeyword(unit, binding, key))
    return `A caller passes the keyword ${name}, which the parameter would take.`;
  if (key === '_' && binding.mentions.some(({ node }) => closest(node, ({ type }) => type === 'case_pattern'))) {
    return 'In a case pattern, _ matches anything and binds nothing.';
  }
  for (const from of new Set(binding.mentions.map(({ scope }) => scope))) {
    if (storedName(name, from.className) !== key) return `Inside a class, Python adds the class's name to ${name}.`;
    for (let scope = from; scope !== binding.scope; scope = scope.parent!) {
      const hides = scope.bindings.has(key) || scope.declared.has(key);
      if (hides && (scope === from || scope.kind !== 'class' || from.kind === 'types')) {
        return `An inner scope that uses the variable has its own ${name}, which would hide it.`;
      }
    }
  }
  return undefined;
}

/** Why a scope can't gain a variable of this name, if it can't. */
export function newNameRefusal(unit: Unit, scope: Scope, name: string): string | undefined {
  const key = storedName(name, scope.className);
  const reason = spellingRefusal(name) ?? encodingRefusal(unit, name) ?? unseenUse(unit, normalised(name));
  if (reason) return reason;
  if (scope.bindings.has(key)) return `${name} is already a name in this scope.`;
  if (scope.declared.has(key)) return `${name} is declared ${scope.declared.get(key)} here.`;
  if (scope.free.has(key)) return `It would hide the outer or builtin ${name}, which is used here.`;
  if (key === 'super') return 'The compiler treats every use of the name super specially.';
  const reader = unit.reflection.exposed.get(scope);
  return reader && `A new name would show through ${reader}.`;
}

export function encodingRefusal(unit: Unit, code: string): string | undefined {
  if (isAscii(code) || !unit.file.declaresOtherEncoding) return undefined;
  return 'The file declares an encoding other than UTF-8, so new code must be ASCII.';
}

/** Evidence of a use that is not a mention in the tree. */
function unseenUse(unit: Unit, name: string): string | undefined {
  const reader = unit.reflection.quoted.get(name);
  if (reader) return `${name} stands in a string that ${reader} looks up among the variables.`;
  if (unit.file.introspection.quoted.has(name))
    return `This file reads frames' variables, and has "${name}" in quotes.`;
  return unit.damage?.words.has(name) ? `${name} stands on a line that has a syntax error.` : undefined;
}
