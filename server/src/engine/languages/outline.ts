import type { Span } from '../syntax/edits';
import { childOf, isComment, type SyntaxNode } from '../syntax/node';
import type { ParsedText } from '../syntax/tree';
import type { Parse } from './language';

/** A function's abstract syntax tree as path models read it: no punctuation, comments or wrapper nodes. */
export interface Outline {
  label: string;
  /** Whether a child's position tells its role, as for the two sides of an assignment. */
  ordered: boolean;
  children: Outline[];
  /** Only on leaves. */
  leaf?: { kind: 'word' | 'number'; text: string } | { kind: 'own name' };
  /** Only on the root of a text that parses: each identifier that is a leaf, and where it is. */
  identifiers?: Map<Outline['leaf'], Span>;
}

/** How one grammar's tree is reduced. Changing these changes what trained models are shown. */
export interface OutlineRules {
  function: string;
  /** Nodes that are replaced by their children. */
  transparent: Set<string>;
  /** Nodes that are one leaf, whatever they hold. */
  atomic: Set<string>;
  numbers: Set<string>;
  ordered: Set<string>;
  /** Nodes whose operator, a child without a name, becomes part of their label. */
  operators: Set<string>;
  omit?: (node: SyntaxNode) => boolean;
}

/** Outlines the function that `text` holds. Half-typed code gives the outline of whatever did parse. */
export function outlineOf(text: string, parse: Parse, rules: OutlineRules): Outline {
  using parsed = parse(text);
  const root = parsed.copy(parsed.root);
  const parts = root.children.filter((child) => !isComment(child));
  const declaration = parts.find((child) => child.type === rules.function);
  const top = declaration && parts.length === 1 ? declaration : root;
  const { outline, identifiers } = reduced(parsed, top, declaration && childOf(declaration, 'name'), rules);
  return parsed.root.hasError ? outline : { ...outline, identifiers };
}

/** The same from a file's own tree, which saves a parse. Undefined unless the span is one function that parses. */
export function outlineWithin(parsed: ParsedText, { start, end }: Span, rules: OutlineRules): Outline | undefined {
  const node = parsed.root.descendantForIndex(start, end);
  if (node?.type !== rules.function || node.hasError || node.startIndex !== start || node.endIndex !== end) {
    return undefined;
  }
  const top = parsed.copy(node);
  return reduced(parsed, top, childOf(top, 'name'), rules).outline;
}

function reduced(
  parsed: ParsedText,
  top: SyntaxNode,
  name: SyntaxNode | undefined,
  rules: OutlineRules,
): { outline: Outline; identifiers: Outline['identifiers'] } {
  const identifiers = new Map<Outline['leaf'], Span>();
  const reduce = (node: SyntaxNode): Outline => {
    const operator = rules.operators.has(node.type) ? node.children.find((child) => !child.named)?.type : undefined;
    const label = operator ? `${node.type}:${operator}` : node.type;
    const outline: Outline = { label, ordered: rules.ordered.has(node.type), children: [], leaf: undefined };
    if (!rules.atomic.has(node.type)) collect(node, outline.children);
    if (node === name) outline.leaf = { kind: 'own name' };
    else if (outline.children.length === 0) {
      const words = node.children.length === 0 || rules.atomic.has(node.type) ? node : node.children[0]!;
      outline.leaf = { kind: rules.numbers.has(node.type) ? 'number' : 'word', text: parsed.textOf(words) };
      if (node.type === 'identifier') identifiers.set(outline.leaf, { start: node.start, end: node.end });
    }
    return outline;
  };
  const collect = (node: SyntaxNode, into: Outline[]): void => {
    for (const child of node.children) {
      if (!child.named || child.missing || isComment(child) || rules.omit?.(child)) continue;
      if (rules.transparent.has(child.type)) collect(child, into);
      else into.push(reduce(child));
    }
  };
  return { outline: reduce(top), identifiers };
}
