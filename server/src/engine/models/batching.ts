export interface BatchLimits {
  rows: number;
  /** Tokens or contexts, with padding counted. One row is always allowed. */
  cells: number;
}

/** Runs `score` on groups of similar length, and returns its results in the order of the items. */
export async function mapByLength<Item, Result>(
  items: readonly Item[],
  lengthOf: (item: Item) => number,
  limits: BatchLimits,
  score: (group: Item[]) => Promise<Result[]>,
): Promise<Result[]> {
  const queue = [...items.keys()].sort((a, b) => lengthOf(items[b]!) - lengthOf(items[a]!));
  const results = new Array<Result>(items.length);
  while (queue.length > 0) {
    const fitting = Math.floor(limits.cells / lengthOf(items[queue[0]!]!));
    const group = queue.splice(0, Math.max(1, Math.min(limits.rows, fitting)));
    const scored = await score(group.map((index) => items[index]!));
    group.forEach((index, row) => (results[index] = scored[row]!));
  }
  return results;
}
