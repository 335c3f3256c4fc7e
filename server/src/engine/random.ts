import { createHash } from 'node:crypto';
import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plusFromState } from 'pure-rand/generator/xoroshiro128plus';

/** A random stream that depends only on its keys (a seed and an example's id), so threads and order change nothing. */
export class Random {
  private readonly generator;

  constructor(...keys: (string | number)[]) {
    const digest = createHash('sha256').update(JSON.stringify(keys)).digest();
    this.generator = xoroshiro128plusFromState([0, 4, 8, 12].map((at) => digest.readInt32LE(at)));
  }

  /** An integer from 0 up to, but not including, `bound`. */
  below(bound: number): number {
    return uniformInt(this.generator, 0, bound - 1);
  }

  pick<T>(items: readonly T[]): T {
    if (items.length === 0) throw new RangeError('There is nothing to pick from.');
    return items[this.below(items.length)]!;
  }

  /** The items in random order, drawn only as far as they are read. */
  *shuffled<T>(items: readonly T[]): Generator<T, undefined> {
    const moved = new Map<number, number>();
    for (let next = 0; next < items.length; next++) {
      const drawn = next + this.below(items.length - next);
      yield items[moved.get(drawn) ?? drawn]!;
      moved.set(drawn, moved.get(next) ?? next);
    }
  }
}
