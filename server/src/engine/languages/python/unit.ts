import type { Node } from 'web-tree-sitter';
import type { Span } from '../../syntax/edits';
import type { ParsedText } from '../../syntax/tree';
import { bindNames, type Names } from './binder';
import { type Damage, findDamage } from './damage';
import type { FileFacts } from './file-facts';
import { ancestorsOf } from './functions';
import { findReflection, type Reflection } from './reflection';
import { type Binding, isLocal, newScope } from './scopes';

/** An outermost function with all that is nested in it. No local is seen beyond it, so it is analysed alone. */
export interface Unit extends Names {
  text: string;
  textOf: (span: Span) => string;
  file: FileFacts;
  damage: Damage | undefined;
  reflection: Reflection;
  /** The variables of each `def`, by where it starts, in order of declaration. */
  locals: Map<number, Binding[]>;
}

export interface UnitRoot {
  /** The `def`, with its decorators if it has any. */
  node: Node;
  className: string | undefined;
}

export function unitRootAt(
  parsed: ParsedText,
  name: Span,
  pick: 'findIndex' | 'findLastIndex' = 'findIndex',
): UnitRoot {
  const ancestors = ancestorsOf(parsed, parsed.root.descendantForIndex(name.start, name.end)!);
  const depth = ancestors[pick](({ type }) => type === 'function_definition');
  const parent = ancestors[depth - 1];
  const holder = ancestors.slice(0, depth).findLast(({ type }) => type === 'class_definition');
  return {
    node: parent?.type === 'decorated_definition' ? parent : ancestors[depth]!,
    className: holder?.childForFieldName('name')?.text,
  };
}

export function readUnit(parsed: ParsedText, { node, className }: UnitRoot, file: FileFacts): Unit {
  const { text } = parsed;
  const textOf = ({ start, end }: Span): string => text.slice(start, end);
  const root = parsed.copy(node);
  const outside = Object.assign(newScope(className ? 'class' : 'module', root, undefined), { className });
  const names = bindNames(root, outside, text, () => file.annotationsAreText);

  const locals = new Map([...names.functions.keys()].map((start) => [start, [] as Binding[]]));
  for (const mention of names.mentions) {
    const { binding } = mention;
    if (binding?.declaration !== mention || !binding.scope.owner || !isLocal(binding)) continue;
    locals.get(binding.scope.owner.start)!.push(binding);
  }
  return {
    ...names,
    text,
    textOf,
    file,
    damage: findDamage(parsed, node, root),
    reflection: findReflection(names, textOf, file.introspection),
    locals,
  };
}
