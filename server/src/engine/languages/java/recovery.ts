import type { Node } from 'web-tree-sitter';
import type { Span } from '../../syntax/edits';
import type { ParsedText } from '../../syntax/tree';
import type { SourceFunction } from '../language';
import { isKeyword } from './identifiers';

const CONSTRUCTOR_HEADER =
  /^(?:@[\w.]+(?:\([^()]*\))?\s*|(?:public|protected|private)\s+|<[^()]*>\s*)*([\p{L}_$][\p{XIDC}$]*)\s*\([^;]*\)\s*(?:throws\s[^;()]+)?$/du;
const HEADER_PART = /^(modifiers|type_parameters|\w*annotation|\w+_type|\w*type_identifier)$/;

export const spanOf = (node: Node): Span => ({ start: node.startIndex, end: node.endIndex });

/** Outside a class, the grammar takes `Box(int side) {…}` for a broken statement or two, and then a block. */
export function bareConstructors(parsed: ParsedText): SourceFunction[] {
  const found: SourceFunction[] = [];
  let start: number | undefined;
  for (const node of parsed.root.children) {
    if (node.type === 'block' && start !== undefined) {
      const header = CONSTRUCTOR_HEADER.exec(parsed.text.slice(start, node.startIndex));
      if (header && !isKeyword(header[1]!)) {
        const [from, to] = header.indices![1]!;
        const nameSpan = { start: start + from, end: start + to };
        found.push({ start, end: node.endIndex, name: header[1]!, nameSpan, kind: 'constructor' });
      }
    }
    if (/[;}]/.test(parsed.text.charAt(node.endIndex - 1))) start = undefined;
    else if (!node.type.endsWith('comment')) start ??= node.startIndex;
  }
  return found;
}

/** A half-typed function can leave its header and statements loose in an error node. */
export function unfinishedFunctions(parsed: ParsedText, error: Node): SourceFunction[] {
  const found: SourceFunction[] = [];
  const pieces = error.children;
  const types = pieces.map(({ type }) => type);
  let depth = 0;
  for (const [at, type] of types.entries()) {
    const opens = types[types[at + 2] === 'throws' ? at + 3 : at + 2] === '{';
    if (type === 'identifier' && types[at + 1] === 'formal_parameters' && opens) {
      let first = at;
      while (HEADER_PART.test(types[first - 1] ?? '')) first--;
      const start = pieces[first]!.startIndex;
      if (depth > 0) found.at(-1)!.end = pieces[first - 1]!.endIndex;
      const nameSpan = spanOf(pieces[at]!);
      const kind = first < at && /type(_identifier)?$/.test(types[at - 1]!) ? 'function' : 'constructor';
      found.push({ start, end: error.endIndex, name: parsed.textOf(nameSpan), nameSpan, kind });
      // Counts the function itself, so that its own closing brace brings the depth back to 1.
      depth = 1;
    } else if (depth > 0 && type === '{') depth++;
    else if (depth > 0 && type === '}' && --depth === 1) {
      found.at(-1)!.end = pieces[at]!.endIndex;
      depth = 0;
    }
  }
  return found;
}
