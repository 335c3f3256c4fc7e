import { Language as Grammar, Parser, type Tree } from 'web-tree-sitter';
import { InputError } from '../errors';
import { runtime, startRuntime } from './runtime';

const MIB = 1024 * 1024;

/** Characters handed to the parser at a time. Given a string, the binding slices off all the rest for every read. */
const CHUNK = 4096;

/** Parsers that ran out of memory in mid-step. Holding them keeps a finaliser from walking their broken state. */
const wrecked: Parser[] = [];

/** Makes a parser from the bytes of tree-sitter's runtime and of a grammar. */
export async function createParser(runtime: Uint8Array, grammar: Uint8Array): Promise<BoundedParser> {
  await startRuntime(runtime);
  return new BoundedParser(await Grammar.load(grammar));
}

/**
 * Tree-sitter, held to time and memory in proportion to the text. Left alone it is quadratic in both: it reads to the
 * end of the file again for each unclosed comment, and 60 KB of `a<a<a<` in Java exhausts its 2 GiB heap.
 */
export class BoundedParser {
  private parser: Parser | undefined;

  constructor(readonly grammar: Grammar) {}

  parse(text: string, previous?: Tree): Tree {
    const parser = (this.parser ??= new Parser().setLanguage(this.grammar));
    const heap = runtime.wasmMemory;
    // Ordinary code is read about once, and takes about 20 bytes a character; a table of digits takes about 100.
    let reads = 10_000 + (16 * text.length) / CHUNK;
    heap.ceiling = Math.min(heap.buffer.byteLength + 64 * MIB + 200 * text.length, 1536 * MIB);

    let tree: Tree;
    try {
      // Out of reads, the text seems to end, which stops the parser sooner than its progress callback would.
      tree = parser.parse((index) => (reads-- > 0 ? text.slice(index, index + CHUNK) : ''), previous)!;
    } catch (error) {
      if (!(error instanceof WebAssembly.RuntimeError || error instanceof RangeError)) throw error;
      wrecked.push(parser);
      this.parser = undefined;
      throw new InputError('The text needs more memory to parse than the limit allows.');
    } finally {
      heap.ceiling = Infinity;
    }
    if (reads < 0) {
      tree.delete();
      throw new InputError('The text takes longer to parse than the limit allows. Is a comment left unclosed?');
    }
    // The tree reads a node's text through the same callback.
    reads = Infinity;
    return tree;
  }
}
