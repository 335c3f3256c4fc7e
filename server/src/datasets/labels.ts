// A label is an index, a boolean, or one of a model's labels in any letter case.

/** Pandas writes whole numbers as `1.0` once their column has a gap. */
const INDEX = /^(\d{1,9})(\.0+)?$/;

/** In the order of their indexes. */
const BOOLEANS = ['false', 'true'];

/** What pandas, R and databases write in a cell that has no value. */
const MISSING = /^(|nan|na|n\/a|null|none)$/i;

/** Undefined for a word that isn't among `labels`. */
export function indexOfLabel(label: string, labels: readonly string[]): number | undefined {
  if (INDEX.test(label)) return Number(label);
  const places = [
    labels.indexOf(label),
    labels.findIndex((known) => known.toLowerCase() === label.toLowerCase()),
    BOOLEANS.indexOf(label.toLowerCase()),
  ];
  return places.find((place) => place >= 0);
}

/** Ask this only of what is no label, since a model may well have one named `none`. */
export function isMissingLabel(label: string): boolean {
  return MISSING.test(label);
}

/** Spells the label `index` as `old` is spelt, so that a changed row doesn't stand out. */
export function labelLike(old: string, index: number, labels: readonly string[]): string {
  const label = old.trim();
  const number = INDEX.exec(label);
  if (number) return `${index}${number[2] ?? ''}`;
  const words = labels.some((known) => known.toLowerCase() === label.toLowerCase()) ? labels : BOOLEANS;
  const word = words[index]!;
  if (words.includes(label)) return word;
  if (label === label.toLowerCase()) return word.toLowerCase();
  if (label === label.toUpperCase()) return word.toUpperCase();
  return word.charAt(0).toUpperCase() + word.slice(1).toLowerCase();
}
