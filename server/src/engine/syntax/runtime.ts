import { Parser } from 'web-tree-sitter';

type CursorCall = (tree: number) => number;

/** The WebAssembly functions behind `TreeCursor`. Each reads the cursor from a shared buffer, and leaves it there. */
interface Runtime {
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

const PAGE = 64 * 1024;

/** Tree-sitter's heap. Its own maximum is 2 GiB; a lower ceiling makes a runaway parse fail early. */
class Heap extends WebAssembly.Memory {
  ceiling = Infinity;

  override grow(pages: number): number {
    if (this.buffer.byteLength + pages * PAGE > this.ceiling) throw new RangeError('The heap is at its ceiling.');
    return super.grow(pages);
  }
}

/** Emscripten takes its settings from this object, and adds the module's exports to it. */
export const runtime = {} as Runtime & { wasmMemory: Heap };

let started: Promise<void> | undefined;

export function startRuntime(wasmBinary: Uint8Array): Promise<void> {
  return (started ??= Parser.init(
    // A failure reaches its caller as an exception, so it needn't be printed as well.
    Object.assign(runtime, { wasmBinary, wasmMemory: new Heap({ initial: 512, maximum: 32768 }), printErr: () => {} }),
  ));
}
