import type { Node } from 'web-tree-sitter';
import { contains, type Span } from '../../syntax/edits';
import type { ParsedText } from '../../syntax/tree';
import type { SourceFunction } from '../language';
import { CLASS_BODIES, CONSTRUCTORS, FIELDS, TYPE_DECLARATIONS } from './nodes';
import { bareConstructors, spanOf, unfinishedFunctions } from './recovery';

/** A function, or a node that can lie around one. Nesting is worked out from spans, since `Node.parent` is slow. */
export interface Landmark extends Span {
  type: string;
  /** Absent for a function that the parser didn't recognise. */
  node?: Node;
  fn?: SourceFunction;
  outer?: Landmark;
  /** The outermost function around this, or this itself. It is analysed as a whole. */
  unit?: Landmark;
}

/** The expressions that can declare a variable in a field's initialiser. */
const BINDERS = new Set(['lambda_expression', 'switch_expression', 'instanceof_expression']);
const TYPES = [
  ...['method_declaration', 'static_initializer', 'block', 'enum_body_declarations', 'ERROR'],
  ...[CONSTRUCTORS, FIELDS, BINDERS, TYPE_DECLARATIONS, CLASS_BODIES].flatMap((types) => [...types]),
];

/** The functions in source order, each with what lies around it. */
export function findFunctions(parsed: ParsedText, within?: Span): Landmark[] {
  const landmarks = findLandmarks(parsed, within && withWholeFields(parsed, within));
  const open: Landmark[] = [];
  for (const landmark of landmarks) {
    while (open.length > 0 && !contains(open.at(-1)!, landmark)) open.pop();
    const outer = (landmark.outer = open.at(-1));
    open.push(landmark);
    landmark.fn ??= functionOf(parsed, landmark);
    if (outer && FIELDS.has(outer.type) && binds(landmark)) outer.fn ??= fieldInitializer(parsed, outer);
  }
  for (const landmark of landmarks) landmark.unit = landmark.outer?.unit ?? (landmark.fn && landmark);
  return landmarks.filter((landmark) => {
    const { fn, node, unit } = landmark;
    return fn && (node || unit === landmark) && (!within || (fn.start <= within.end && within.start <= fn.end));
  });
}

/** Whether a field counts as a function depends on all of its initialiser. */
function withWholeFields(parsed: ParsedText, within: Span): Span {
  const span = { start: within.start, end: within.end };
  for (const field of parsed.find([...FIELDS], within)) {
    span.start = Math.min(span.start, field.startIndex);
    span.end = Math.max(span.end, field.endIndex);
  }
  return span;
}

function findLandmarks(parsed: ParsedText, within: Span | undefined): Landmark[] {
  const landmarks: Landmark[] = [];
  const recover = (fn: SourceFunction): number => landmarks.push({ type: 'ERROR', start: fn.start, end: fn.end, fn });
  if (parsed.root.hasError) bareConstructors(parsed).forEach(recover);
  for (const node of parsed.find(TYPES, within)) {
    const { type } = node;
    if (type === 'ERROR') unfinishedFunctions(parsed, node).forEach(recover);
    else landmarks.push({ type, start: node.startIndex, end: node.endIndex, node });
    if (type === 'record_declaration') landmarks.push(recordHeader(parsed, node));
  }
  return landmarks.sort((a, b) => a.start - b.start || b.end - a.end);
}

function named(parsed: ParsedText, { start, end }: Span, name: Node, kind: SourceFunction['kind']): SourceFunction {
  const nameSpan = spanOf(name);
  return { start, end, name: parsed.textOf(nameSpan), nameSpan, kind };
}

function functionOf(parsed: ParsedText, landmark: Landmark): SourceFunction | undefined {
  const { type, start, end, outer } = landmark;
  const node = landmark.node!;
  if (CONSTRUCTORS.has(type)) return named(parsed, landmark, node.childForFieldName('name')!, 'constructor');
  if (type === 'method_declaration') {
    const name = node.childForFieldName('name')!;
    // Outside a class, the grammar takes a constructor for a method whose name is missing.
    if (name.isMissing) return named(parsed, landmark, node.childForFieldName('type')!, 'constructor');
    return named(parsed, landmark, name, node.childForFieldName('body') ? 'function' : 'abstract');
  }
  const isBlock = type === 'block' && (outer?.type === 'class_body' || outer?.type === 'enum_body_declarations');
  if (!isBlock && type !== 'static_initializer') return undefined;
  const name = isBlock ? 'initializer' : 'static initializer';
  return { start, end, name, nameSpan: spanOf(node.firstChild!), kind: 'initializer' };
}

function binds({ type, node }: Landmark): boolean {
  if (type !== 'instanceof_expression') return BINDERS.has(type);
  return (node!.childForFieldName('name') ?? node!.childForFieldName('pattern')) !== null;
}

function fieldInitializer(parsed: ParsedText, field: Landmark): SourceFunction {
  const holder = field.node!.childForFieldName('declarator') ?? field.node!;
  return named(parsed, field, holder.childForFieldName('name')!, 'initializer');
}

/** `Point(int x, int y)` in a record's declaration stands for its canonical constructor. */
function recordHeader(parsed: ParsedText, record: Node): Landmark {
  const name = record.childForFieldName('name')!;
  const node = record.childForFieldName('parameters')!;
  const span = { start: name.startIndex, end: node.endIndex };
  return { type: node.type, ...span, node, fn: named(parsed, span, name, 'constructor') };
}
