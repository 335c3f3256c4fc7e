// Finds messages in a Protocol Buffers file by stepping over all else. Decoding a graph would hold its weights in memory.
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import type { DescField, DescMessage } from '@bufbuild/protobuf';
import { WireType } from '@bufbuild/protobuf/wire';

/** Holds hundreds of a graph's nodes, so few reads are needed. */
const BLOCK_BYTES = 64 * 1024;
/** Seven bits in each byte make 64 bits in ten. */
const LONGEST_VARINT = 10;

/** The text fields, by name, of each message in a `wanted` field at any depth. It throws if the file is malformed. */
export function findMessages(file: string, root: DescMessage, wanted: DescField): Record<string, string>[] {
  using reader = new WireReader(file);
  const found: Record<string, string>[] = [];
  const visit = (message: DescMessage, end: number, texts?: Record<string, string>): void => {
    while (reader.position < end) {
      const tag = reader.varint();
      const length = reader.lengthOf(tag & 7);
      const next = reader.position + length;
      if (next > end) throw new RangeError('a field is cut short');
      const isDelimited = (tag & 7) === Number(WireType.LengthDelimited);
      const field = isDelimited ? message.fields.find(({ number }) => number === tag >>> 3) : undefined;
      if (field?.message) {
        const inner = field === wanted ? {} : undefined;
        visit(field.message, next, inner);
        if (inner) found.push(inner);
      } else if (field && texts) {
        texts[field.localName] = reader.text(length);
      }
      reader.position = next;
    }
  };
  visit(root, reader.size);
  return found;
}

class WireReader implements Disposable {
  position = 0;
  readonly size: number;
  private readonly descriptor: number;
  private block: Buffer = Buffer.alloc(0);
  private blockStart = 0;

  constructor(file: string) {
    this.descriptor = openSync(file, 'r');
    this.size = fstatSync(this.descriptor).size;
  }

  varint(): number {
    let value = 0;
    for (const [at, byte] of this.peek(LONGEST_VARINT).entries()) {
      value += (byte & 0x7f) * 2 ** (7 * at);
      this.position++;
      if (byte < 0x80) return value;
    }
    throw new RangeError('a number has no end');
  }

  /** How many bytes are left of a value whose tag has just been read. */
  lengthOf(type: WireType): number {
    if (type === WireType.LengthDelimited) return this.varint();
    if (type === WireType.Bit32) return 4;
    if (type === WireType.Bit64) return 8;
    if (type !== WireType.Varint) throw new RangeError('a field has an unknown type');
    this.varint();
    return 0;
  }

  text(length: number): string {
    return this.peek(length).toString();
  }

  /** The position only moves forward. */
  private peek(length: number): Buffer {
    if (this.position + length > this.blockStart + this.block.length) {
      const block = Buffer.alloc(Math.max(length, BLOCK_BYTES));
      this.block = block.subarray(0, readSync(this.descriptor, block, 0, block.length, this.position));
      this.blockStart = this.position;
    }
    const start = this.position - this.blockStart;
    return this.block.subarray(start, start + length);
  }

  [Symbol.dispose](): void {
    closeSync(this.descriptor);
  }
}
