const ORDERS = [1, 2, 3, 4] as const;
type Order = (typeof ORDERS)[number];

/** Counts that add up over a corpus. */
export type BleuCounts = Record<`matched${Order}` | `written${Order}` | 'wanted', number>;

/** Tokens are what lies between spaces, as in CONCODE. */
export function bleuCounts(written: string, wanted: string): BleuCounts {
  const [ours, theirs] = [written.match(/\S+/g) ?? [], wanted.match(/\S+/g) ?? []];
  const counts = { wanted: theirs.length } as BleuCounts;
  for (const order of ORDERS) {
    const grams = (tokens: string[]): string[] =>
      tokens.slice(order - 1).map((_, at) => tokens.slice(at, at + order).join(' '));
    const left = new Map<string, number>();
    for (const gram of grams(theirs)) left.set(gram, (left.get(gram) ?? 0) + 1);
    const matched = grams(ours).filter((gram) => left.get(gram) && left.set(gram, left.get(gram)! - 1));
    counts[`matched${order}`] = matched.length;
    counts[`written${order}`] = Math.max(0, ours.length - order + 1);
  }
  return counts;
}

/** Corpus BLEU-4 with add-one smoothing, as CodeXGLUE scores CONCODE, from 0 to 1. */
export function bleuOf(counts: BleuCounts): number | null {
  if (counts.wanted === 0) return null;
  const logs = ORDERS.map((order) => Math.log((counts[`matched${order}`] + 1) / (counts[`written${order}`] + 1)));
  const brevity = Math.min(0, 1 - counts.wanted / counts.written1);
  return Math.exp(brevity + logs.reduce((sum, log) => sum + log) / ORDERS.length);
}
