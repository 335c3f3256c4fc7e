import { indentationAt } from '../../syntax/lines';
import { childOf, findAll, type SyntaxNode } from '../../syntax/node';
import { hasToken, operandsOf, parameterName } from './grammar';

/** The grammar accepts Python 2 and much that no Python does. This finds such forms in a statement to insert. */
export function isStrictlyValid(root: SyntaxNode, text: string): boolean {
  const textOf = (node: SyntaxNode): string => text.slice(node.start, node.end);

  function isWrong(node: SyntaxNode): boolean {
    const parts = operandsOf(node);
    const holder = node.parent?.type ?? '';
    switch (node.type) {
      case 'print_statement':
      case 'exec_statement':
      case '<>':
        return true;
      case 'identifier':
        return /^(?:async|await)$/.test(textOf(node));
      case 'line_continuation':
        return text.slice(node.end).trim() === '';
      case 'integer':
        return /^0[0_]*[1-9][\d_]*$|[lL_]$/.test(textOf(node)) || touchesWord(node);
      case 'float':
        return touchesWord(node);
      case 'string_start':
        return !/^(?:[urbf]|r[bf]|[bf]r)?["']/i.test(textOf(node));
      case 'string':
        return isWrongString(textOf(node));
      case 'block':
        return parts.length === 0 || !isAligned(node, parts);
      case 'try_statement':
        return !hasToken(node, 'except_clause') && (hasToken(node, 'else_clause') || !hasToken(node, 'finally_clause'));
      case 'assert_statement':
        return parts.length > 2;
      case 'named_expression':
        return /^(?:expression_statement|assignment|keyword_argument)$/.test(holder);
      case 'as_pattern':
        return !/^(?:with_item|except_clause|case_pattern)$/.test(holder);
      case 'list_splat':
      case 'list_splat_pattern':
        return /^(?:assignment|expression_statement)$/.test(holder) && !hasToken(node.parent!, ',');
      case 'argument_list':
        return isWrongList(parts, 'keyword_argument');
      case 'parameters':
      case 'lambda_parameters':
        return isWrongList(parts, 'default_parameter') || repeats(parts.map(parameterName));
      default:
        return false;
    }
  }

  /** Python reads `0or` as the start of an octal number, and warns of any other keyword right after a number. */
  function touchesWord(number: SyntaxNode): boolean {
    return /\w/.test(text.charAt(number.end));
  }

  /** A positional item after a named one, or one name twice. */
  function isWrongList(items: SyntaxNode[], namedType: string): boolean {
    const named = items.filter(({ type }) => type.endsWith(namedType));
    const isLate = (item: SyntaxNode): boolean =>
      item.start > named[0]!.start && !item.type.endsWith(namedType) && !/splat|separator/.test(item.type);
    return named.length > 0 && (items.some(isLate) || repeats(named.map((item) => childOf(item, 'name'))));
  }

  function repeats(names: (SyntaxNode | undefined)[]): boolean {
    const spelt = names.flatMap((name) => (name ? textOf(name) : []));
    return new Set(spelt).size < spelt.length;
  }

  function isAligned(block: SyntaxNode, statements: SyntaxNode[]): boolean {
    const header = block.parent!;
    const outer = indentationAt(text, header.start);
    if (header.type.endsWith('_clause') && header.type !== 'case_clause') {
      if (outer !== indentationAt(text, header.parent!.start)) return false;
    }
    const [first, ...rest] = statements.map(({ start }) => indentationAt(text, start));
    return first!.startsWith(outer) && rest.every((indentation) => indentation === first);
  }

  return findAll(root, isWrong).length === 0;
}

/** Bytes that are not ASCII, or an escape that is cut short. */
function isWrongString(literal: string): boolean {
  const prefix = /^\w*/.exec(literal)![0].toLowerCase();
  if (prefix.includes('b') && /[\u0080-\uffff]/.test(literal)) return true;
  const escapes = prefix.includes('r') ? '' : literal.replaceAll('\\\\', '');
  return /\\(?:x(?![\da-fA-F]{2})|u(?![\da-fA-F]{4})|U(?!00[\da-fA-F]{6})|N(?!\{))/.test(escapes);
}
