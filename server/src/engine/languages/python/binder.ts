import { childOf, childrenOf, closest, type SyntaxNode } from '../../syntax/node';
import { COMPREHENSIONS, hasToken, operandsOf, parameterName } from './grammar';
import { storedName } from './identifiers';
import { type Mention, newScope, resolve, type Scope } from './scopes';

export interface Names {
  /** In source order. */
  mentions: Mention[];
  /** The same, by where they start. */
  mentionAt: Map<number, Mention>;
  /** The scope of each `def`, by where it starts. */
  functions: Map<number, Scope>;
  /** Every `value.name`, with the scope that evaluates it. */
  attributes: { name: SyntaxNode; scope: Scope }[];
}

const TARGET_GROUPS = new Set([
  ...['pattern_list', 'tuple_pattern', 'list_pattern', 'list_splat_pattern', 'as_pattern_target'],
  ...['expression_list', 'tuple', 'list', 'list_splat', 'parenthesized_expression'],
]);

const UNBRACKETED = /^(?:conditional_expression|expression_list|\w+_operator|ERROR)$/;

const PINS = {
  definition: 'The name of a function or class is also its __name__, which the program can read.',
  import: 'This name also says what to import. Only a name after "as" is free to change.',
  debug: 'An f-string field that ends in "=" prints the name.',
  template: 'A template string keeps the text of its fields.',
  specifier: 'The name stands in a format specifier that starts with "=", where it may be plain text.',
  annotation: 'Under "from __future__ import annotations", an annotation keeps the name as text.',
};

/** Finds every mention of a name under `root`, and what it refers to. */
export function bindNames(root: SyntaxNode, outside: Scope, text: string, annotationsAreText: () => boolean): Names {
  const names: Names = { mentions: [], mentionAt: new Map(), functions: new Map(), attributes: [] };
  const textOf = (node: SyntaxNode): string => text.slice(node.start, node.end);
  let pin: string | undefined;
  let owner: SyntaxNode | undefined;

  function mention(node: SyntaxNode | undefined, scope: Scope, role: Mention['role'], reason = pin): void {
    if (!node || node.missing) return;
    const found = { node, key: storedName(textOf(node), scope.className), scope, role, pin: reason };
    names.mentions.push(found);
    names.mentionAt.set(node.start, found);
  }

  function open(kind: Scope['kind'], node: SyntaxNode, parent: Scope): Scope {
    return Object.assign(newScope(kind, node, parent), { owner });
  }

  function visitAll(nodes: SyntaxNode[], scope: Scope, reason?: string): void {
    const before = pin;
    pin ??= reason;
    for (const node of nodes) if (node.named) visit(node, scope);
    pin = before;
  }

  function visit(node: SyntaxNode | undefined, scope: Scope): void {
    if (!node) return;
    switch (node.type) {
      case 'identifier':
        return mention(node, scope, 'read');
      case 'attribute':
      case 'member_type':
        names.attributes.push({ name: node.children.at(-1)!, scope });
        return visit(node.children[0], scope);
      case 'keyword_argument':
        return visit(childOf(node, 'value'), scope);
      case 'function_definition':
      case 'lambda':
        return visitFunction(node, scope);
      case 'class_definition':
        return visitClass(node, scope);
      case 'assignment':
      case 'augmented_assignment':
      case 'for_statement':
        return visitAssignment(node, scope);
      case 'named_expression':
        return visitWalrus(node, scope);
      case 'as_pattern':
      case 'except_clause':
        return visitAlias(node, scope);
      case 'delete_statement':
        return operandsOf(node).forEach((operand) => visitTarget(operand, scope, 'delete'));
      case 'global_statement':
      case 'nonlocal_statement':
        return visitDeclaration(node, scope);
      case 'import_statement':
      case 'import_from_statement':
      case 'future_import_statement':
        return visitImport(node, scope);
      case 'case_pattern':
        return visitPattern(node, scope);
      case 'string':
        return visitAll(node.children, scope, /^r?t/i.test(textOf(node.children[0] ?? node)) ? PINS.template : pin);
      case 'interpolation':
      case 'format_expression':
        return visitField(node, scope);
      case 'type_alias_statement':
        return visitTypeAlias(node, scope);
      case 'print_statement':
      case 'exec_statement':
        // Python 3 reads `print >> x` as an expression, in which the first word is a name.
        mention(node.children[0], scope, 'read');
        return visitAll(node.children, scope);
      default:
        return COMPREHENSIONS.has(node.type) ? visitComprehension(node, scope) : visitAll(node.children, scope);
    }
  }

  function visitTarget(node: SyntaxNode, scope: Scope, role: Mention['role']): void {
    if (node.type === 'identifier') mention(node, scope, role);
    else if (!TARGET_GROUPS.has(node.type)) visit(node, scope);
    else for (const part of operandsOf(node)) visitTarget(part, scope, role);
  }

  function visitAssignment(node: SyntaxNode, scope: Scope): void {
    // `(x): int` with no value is the one annotation that doesn't make its target local.
    const assigns = childOf(node, 'right') !== undefined || node.children[0]!.type === 'identifier';
    for (const child of operandsOf(node)) {
      if (child.field === 'left' && assigns) visitTarget(child, scope, 'write');
      else if (child.field === 'type' && scope.kind === 'class') visitAnnotation(child, scope);
      else visit(child, scope);
    }
  }

  function visitWalrus(node: SyntaxNode, scope: Scope): void {
    // The grammar takes f"{x:=5}" for an assignment; it is `x` with the format "=5".
    const holder = closest(node.parent, ({ type }) => !UNBRACKETED.test(type));
    const isFormat = holder?.type === 'interpolation' || holder?.type === 'format_expression';
    mention(node.children[0], scope, isFormat ? 'read' : 'write');
    visitAll(node.children.slice(1), scope, isFormat ? PINS.specifier : pin);
  }

  function visitAlias(node: SyntaxNode, scope: Scope): void {
    const catches = node.type === 'except_clause' || node.parent?.type === 'except_clause';
    for (const child of operandsOf(node)) {
      if (child.field === 'alias') visitTarget(child, scope, catches ? 'catch' : 'write');
      else visit(child, scope);
    }
  }

  function visitDeclaration(node: SyntaxNode, scope: Scope): void {
    for (const name of operandsOf(node)) {
      mention(name, scope, 'declare');
      scope.declared.set(storedName(textOf(name), scope.className), hasToken(node, 'global') ? 'global' : 'nonlocal');
    }
  }

  function visitImport(node: SyntaxNode, scope: Scope): void {
    for (const item of childrenOf(node, 'name')) {
      if (item.type === 'aliased_import') mention(childOf(item, 'alias'), scope, 'write');
      else mention(item.children[0], scope, 'write', PINS.import);
    }
  }

  function visitField(node: SyntaxNode, scope: Scope): void {
    const reason = hasToken(node, '=') ? PINS.debug : pin;
    for (const child of operandsOf(node)) visitAll([child], scope, child.field === 'expression' ? reason : pin);
  }

  /** In a `case`, a lone name captures; a dotted name or a class is looked up. */
  function visitPattern(node: SyntaxNode, scope: Scope): void {
    const parts = operandsOf(node);
    if (node.type === 'identifier') {
      if (textOf(node) !== '_') mention(node, scope, 'write');
    } else if (node.type === 'dotted_name' && (parts.length > 1 || node.parent?.type === 'class_pattern')) {
      mention(parts[0], scope, 'read');
    } else {
      for (const part of parts.slice(node.type === 'keyword_pattern' ? 1 : 0)) visitPattern(part, scope);
    }
  }

  /** Only the first iterable is evaluated outside the comprehension's scope. */
  function visitComprehension(node: SyntaxNode, outer: Scope): void {
    const scope = open('comprehension', node, outer);
    const first = node.children.find((child) => child.type === 'for_in_clause');
    for (const child of operandsOf(node)) {
      if (child.type !== 'for_in_clause') {
        visit(child, scope);
        continue;
      }
      for (const part of operandsOf(child)) {
        if (part.field === 'left') visitTarget(part, scope, 'write');
        else visit(part, child === first ? outer : scope);
      }
    }
  }

  /** Defaults and annotations are evaluated outside the function. */
  function visitFunction(node: SyntaxNode, outer: Scope): void {
    const outerOwner = owner;
    const isDef = node.type === 'function_definition';
    if (isDef) owner = node;
    mention(childOf(node, 'name'), outer, 'write', PINS.definition);
    const header = openTypeParameters(childOf(node, 'type_parameters'), outer);
    const scope = open(isDef ? 'function' : 'lambda', node, header);
    if (isDef) names.functions.set(node.start, scope);
    for (const parameter of operandsOf(childOf(node, 'parameters'))) {
      mention(parameterName(parameter), scope, 'parameter');
      visit(childOf(parameter, 'value'), outer);
      visitAnnotation(childOf(parameter, 'type'), header);
    }
    visitAnnotation(childOf(node, 'return_type'), header);
    visit(childOf(node, 'body'), scope);
    owner = outerOwner;
  }

  function visitClass(node: SyntaxNode, outer: Scope): void {
    const name = childOf(node, 'name');
    mention(name, outer, 'write', PINS.definition);
    const header = openTypeParameters(childOf(node, 'type_parameters'), outer);
    visit(childOf(node, 'superclasses'), header);
    visit(childOf(node, 'body'), Object.assign(open('class', node, header), { className: name && textOf(name) }));
  }

  function visitAnnotation(node: SyntaxNode | undefined, scope: Scope): void {
    if (node) visitAll([node], scope, annotationsAreText() ? PINS.annotation : pin);
  }

  function visitTypeAlias(node: SyntaxNode, scope: Scope): void {
    const left = childOf(node, 'left')?.children[0];
    const [name, parameters] = left?.type === 'generic_type' ? operandsOf(left) : [left];
    if (name?.type !== 'identifier') {
      // The grammar takes `type(x).size = 1` for an alias; it is an assignment that reads the name `type`.
      mention(node.children[0], scope, 'read');
      return visitAll(node.children, scope);
    }
    mention(name, scope, 'write', PINS.definition);
    visit(childOf(node, 'right'), openTypeParameters(parameters, scope));
  }

  function openTypeParameters(list: SyntaxNode | undefined, outer: Scope): Scope {
    if (!list) return outer;
    const scope = open('types', list, outer);
    for (const parameter of operandsOf(list)) {
      mention(parameterName(parameter), scope, 'write');
      const [bounded] = operandsOf(parameter);
      if (bounded?.type === 'constrained_type') visit(operandsOf(bounded)[1], scope);
    }
    return scope;
  }

  visit(root, outside);
  resolve(names.mentions);
  return names;
}
