import { Language as Grammar, Parser } from 'web-tree-sitter';

type CursorCall = (tree: number) => number;

/** The WebAssembly functions behind `TreeCursor`. Each reads the cursor from a shared buffer, and leaves it there. */
interface Runtime {
  wasmBinary: Uint8Array;
  _ts_tree_cursor_new_wasm: CursorCall;
  _ts_tree_cursor_goto_first_child_wasm: CursorCall;
  _ts_tree_cursor_goto_next_sibling_wasm: CursorCall;
  _ts_tree_cursor_goto_parent_wasm: CursorCall;
  _ts_tree_cursor_current_node_type_id_wasm: CursorCall;
  _ts_tree_cursor_current_node_is_missing_wasm: CursorCall;
  _ts_tree_cursor_current_field_id_wasm: CursorCall;
  _ts_tree_cursor_start_index_wasm: CursorCall;
  _ts_tree_cursor_end_index_wasm: CursorCall;
  _ts_tree_cursor_delete_wasm: CursorCall;
}

/** Emscripten adds a module's exports to the object that it is started with. */
export const runtime = {} as Runtime;

let started: Promise<void> | undefined;

/** Makes a parser from the bytes of tree-sitter's runtime and of a grammar. */
export async function createParser(wasmBinary: Uint8Array, grammar: Uint8Array): Promise<Parser> {
  await (started ??= Parser.init(Object.assign(runtime, { wasmBinary })));
  return new Parser().setLanguage(await Grammar.load(grammar));
}
