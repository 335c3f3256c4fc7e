/** The lower and upper end of a 95% confidence interval. */
export type Interval = [number, number];

export const Z = 1.959964;

/** Null for an empty denominator: such a rate is undefined, not zero. */
export function rateOf(count: number, total: number): number | null {
  return total === 0 ? null : count / total;
}

/** Wilson's score interval for a proportion, which holds up near 0 and 1 and for small totals. */
export function wilson(count: number, total: number): Interval | null {
  if (total === 0) return null;
  const centre = (count + Z ** 2 / 2) / (total + Z ** 2);
  const half = (Z / (total + Z ** 2)) * Math.sqrt((count * (total - count)) / total + Z ** 2 / 4);
  return around(centre, half);
}

/** Sums over examples, for a ratio `Σtop / Σbottom`. */
export interface RatioSums {
  count: number;
  top: number;
  bottom: number;
  topSquared: number;
  bottomSquared: number;
  product: number;
}

/** The delta method's interval. It takes examples as the independent draws, since one name's subtokens are not. */
export function ratioInterval({ count, top, bottom, topSquared, bottomSquared, product }: RatioSums): Interval | null {
  if (count < 2 || bottom === 0) return null;
  const ratio = top / bottom;
  const residuals = Math.max(0, topSquared - 2 * ratio * product + ratio ** 2 * bottomSquared);
  return around(ratio, (Z * Math.sqrt((residuals * count) / (count - 1))) / bottom);
}

/** The delta method's interval for any smooth figure, from how far one example of each kind moves it. */
export function influenceInterval(figure: number, kinds: { count: number; influence: number }[]): Interval | null {
  const examples = kinds.reduce((sum, { count }) => sum + count, 0);
  if (examples < 2) return null;
  const variance = kinds.reduce((sum, { count, influence }) => sum + count * influence ** 2, 0);
  return around(figure, Z * Math.sqrt((variance * examples) / (examples - 1)));
}

function around(centre: number, half: number): Interval {
  return [Math.max(0, centre - half), Math.min(1, centre + half)];
}
