import type { Language as Grammar, Node } from 'web-tree-sitter';
import { InputError } from '../errors';
import { LIMITS } from '../limits';
import type { SyntaxNode } from './node';
import { runtime } from './runtime';

const namedTypes = new WeakMap<Grammar, boolean[]>();

/**
 * Copies a function, or something of its size, out of a tree. Throws an InputError past the limits.
 *
 * Every analysis starts here. `TreeCursor` spends most of its time moving the cursor in and out of WebAssembly memory
 * around each call, so this leaves it there and calls the same functions directly. A test holds the two walks equal.
 */
export function copyNode(node: Node): SyntaxNode {
  if (node.endIndex - node.startIndex > LIMITS.functionCharacters) {
    throw new InputError(`The function is longer than the limit of ${LIMITS.functionCharacters} characters.`);
  }
  const { language, 0: tree } = node.tree as Node['tree'] & { 0: number };
  const { types, fields } = language;
  if (!namedTypes.has(language)) {
    namedTypes.set(
      language,
      Array.from(types, (_, id) => language.nodeTypeIsNamed(id)),
    );
  }
  const named = namedTypes.get(language)!;
  const {
    _ts_tree_cursor_goto_first_child_wasm: gotoFirstChild,
    _ts_tree_cursor_goto_next_sibling_wasm: gotoNextSibling,
    _ts_tree_cursor_goto_parent_wasm: gotoParent,
    _ts_tree_cursor_current_node_type_id_wasm: typeId,
    _ts_tree_cursor_current_node_is_missing_wasm: isMissing,
    _ts_tree_cursor_current_field_id_wasm: fieldId,
    _ts_tree_cursor_start_index_wasm: startIndex,
    _ts_tree_cursor_end_index_wasm: endIndex,
  } = runtime;

  const read = (parent: SyntaxNode | undefined): SyntaxNode => {
    const id = typeId(tree);
    const start = startIndex(tree);
    const end = endIndex(tree);
    const copy: SyntaxNode = {
      type: types[id] ?? 'ERROR',
      field: fields[fieldId(tree)] ?? undefined,
      named: named[id] ?? true,
      missing: start === end && isMissing(tree) === 1,
      start,
      end,
      parent,
      children: [],
    };
    parent?.children.push(copy);
    return copy;
  };

  // Reading a property of a node leaves the node in the buffer, where a new cursor starts from.
  void node.typeId;
  runtime._ts_tree_cursor_new_wasm(tree);
  try {
    let current = read(undefined);
    for (let depth = 0; ;) {
      if (gotoFirstChild(tree)) {
        if (++depth > LIMITS.nesting) {
          throw new InputError(`The function nests deeper than the limit of ${LIMITS.nesting} levels.`);
        }
        current = read(current);
        continue;
      }
      while (depth > 0 && !gotoNextSibling(tree)) {
        gotoParent(tree);
        current = current.parent!;
        depth--;
      }
      if (depth === 0) return current;
      current = read(current.parent);
    }
  } finally {
    runtime._ts_tree_cursor_delete_wasm(tree);
  }
}
