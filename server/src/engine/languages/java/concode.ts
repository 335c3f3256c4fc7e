// A method as the CONCODE data set writes it (Iyer et al., 2018).
import type { Node } from 'web-tree-sitter';
import type { SyntaxNode } from '../../syntax/node';
import type { ParsedText } from '../../syntax/tree';
import type { Documented, SourceFunction, Variable } from '../language';

const LITERALS = new Set(['string_literal', 'character_literal']);
const LEFT_OUT = new Set(['modifiers', 'throws', 'type_parameters']);
/** More fields or methods than this would lie past any model's window. */
const MOST_MEMBERS = 64;

export function documented(parsed: ParsedText, fn: SourceFunction, variables: Variable[]): Documented | undefined {
  const node = parsed.root.descendantForIndex(fn.nameSpan.start, fn.nameSpan.end)?.parent;
  if (node?.type !== 'method_declaration') return undefined;
  const comment = node.previousSibling;
  return {
    description: comment?.type === 'block_comment' ? proseOf(comment.text) : '',
    members: membersAround(node),
    code: codeOf(parsed, parsed.copy(node), variables),
  };
}

/** A Javadoc comment's text before its first block tag, without markup. */
function proseOf(comment: string): string {
  if (!comment.startsWith('/**')) return '';
  return comment
    .slice(3, -2)
    .replace(/^[ \t]*\*+/gm, '')
    .split(/^[ \t]*@/m)[0]!
    .replace(/\{@\w+([^{}]*)\}|<[^<>]*>/g, ' $1 ')
    .replace(/\s+/g, ' ')
    .trim();
}

/** The other members of the method's class, as `type name`: its fields, and then its methods. */
function membersAround(method: Node): Documented['members'] {
  const members: Documented['members'] = { fields: [], methods: [] };
  for (const sibling of method.parent?.namedChildren ?? []) {
    const isField = sibling.type === 'field_declaration';
    const list = isField ? members.fields : members.methods;
    const isOtherMethod = sibling.type === 'method_declaration' && !sibling.equals(method);
    if (!(isField || isOtherMethod) || list.length >= MOST_MEMBERS) continue;
    const type = sibling.childForFieldName('type')?.text.replace(/\s+/g, '');
    for (const holder of isField ? sibling.childrenForFieldName('declarator') : [sibling]) {
      list.push(`${type} ${holder.childForFieldName('name')?.text}`);
    }
  }
  return members;
}

function codeOf(parsed: ParsedText, method: SyntaxNode, variables: Variable[]): string {
  const names = new Map<number, string>();
  const counts = { arg: 0, loc: 0 };
  for (const { kind, occurrences } of variables) {
    const stem = kind === 'parameter' ? 'arg' : 'loc';
    const name = stem + counts[stem]++;
    for (const { start } of occurrences) names.set(start, name);
  }
  const tokensOf = (node: SyntaxNode): string[] => {
    if (node.type.endsWith('comment') || (node.parent === method && LEFT_OUT.has(node.type))) return [];
    if (node.parent === method && node.field === 'name') return ['function'];
    if (LITERALS.has(node.type)) return [node.type === 'string_literal' ? '"srini_string"' : parsed.textOf(node)];
    return node.children.length > 0 ? node.children.flatMap(tokensOf) : [names.get(node.start) ?? parsed.textOf(node)];
  };
  return tokensOf(method).join(' ');
}
