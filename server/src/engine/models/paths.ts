import type { Outline } from '../languages/outline';
import type { Span } from '../syntax/edits';
import { NUMBER, OWN_NAME, SUMMED_SUBTOKENS, subtokensOf } from './subtokens';

/** code2seq's limits: edges in a path, and the distance between the two children of its apex. */
const MAX_LENGTH = 8;
const MAX_WIDTH = 2;
const MAX_CHILD_INDEX = 3;
export const PATH_NODES = MAX_LENGTH + 1;

const COMMON_NUMBERS = new Set(['0', '1', '32', '64']);

/** A bag of contexts, each a path through the syntax tree with a leaf at either end. */
export interface PathFeatures {
  /** The subtokens of each leaf. */
  leaves: string[][];
  contexts: { from: number; to: number; path: string[] }[];
  /** Undefined for a text with a syntax error, whose tree can change with any of its characters. */
  identifiers?: (Span & { leaf: number | undefined })[];
}

/** A node's label with its other forms. Each is made once, since a string that was just built is slow to look up. */
interface Label {
  text: string;
  hash: number;
  /** At the top of a path. */
  apex: string;
  /** With the node's place among its siblings. */
  numbered: Label[];
}

/** A node on the way from the root to a leaf. */
interface Step {
  label: Label;
  up: Step | undefined;
  depth: number;
}

interface Leaf extends Step {
  source: NonNullable<Outline['leaf']>;
  /** Depends on the leaf's place in the tree, and never on a name. */
  key: number;
}

interface Pair {
  from: Leaf;
  to: Leaf;
  priority: number;
}

/**
 * Extracts at most `limit` contexts. Where there are more, the sample is fixed by the shape of the tree: a rename keeps
 * exactly the same contexts and an insertion most of them, so a changed prediction is never sampling noise.
 */
export function pathFeatures(root: Outline, limit: number): PathFeatures {
  const leaves: string[][] = [];
  const indexes = new Map<Outline['leaf'], number>();
  const indexOf = ({ source }: Leaf): number => {
    let index = indexes.get(source);
    if (index === undefined) indexes.set(source, (index = leaves.push(wordsOf(source)) - 1));
    return index;
  };
  const contexts = samplePairs(root, limit).map(({ from, to }) => ({
    from: indexOf(from),
    to: indexOf(to),
    path: pathBetween(from, to),
  }));
  const identifiers = root.identifiers && [...root.identifiers].map(([leaf, { start, end }]) => ({ start, end, leaf: indexes.get(leaf) }));
  return { leaves, contexts, identifiers };
}

function samplePairs(root: Outline, limit: number): Pair[] {
  let pairs: Pair[] = [];
  let cutOff = Infinity;
  const trim = (): Pair[] => first(pairs, limit);
  const offer = (from: Leaf, to: Leaf): void => {
    const priority = mix(from.key, to.key);
    if (priority >= cutOff || pairs.push({ from, to, priority }) < 2 * limit) return;
    pairs = trim();
    cutOff = pairs.at(-1)!.priority;
  };

  const seen = new Map<number, number>();
  /** Returns the leaves that are near enough to pair with one outside this node. */
  const visit = (node: Outline, up: Step | undefined, place: number | undefined, route: number): Leaf[] => {
    const depth = up ? up.depth + 1 : 0;
    const plain = labelOf(node.label);
    const label = place === undefined ? plain : (plain.numbered[place] ??= labelOf(node.label + place));
    route = mix(route, plain.hash);
    if (node.leaf) {
      const earlier = seen.get(route) ?? 0;
      seen.set(route, earlier + 1);
      return [{ label, up, depth, source: node.leaf, key: mix(route, earlier) }];
    }
    const step = { label, up, depth };
    const groups: Leaf[][] = [];
    const near: Leaf[] = [];
    for (const [index, child] of node.children.entries()) {
      const group = visit(child, step, node.ordered ? Math.min(index, MAX_CHILD_INDEX) : undefined, route);
      for (let other = Math.max(0, index - MAX_WIDTH); other < index; other++) {
        pairUp(groups[other]!, group, MAX_LENGTH + 2 * depth, offer);
      }
      groups.push(group);
      for (const leaf of group) if (leaf.depth - depth < MAX_LENGTH - 1) near.push(leaf);
    }
    return near;
  };
  visit(root, undefined, undefined, 0);
  return trim();
}

/** A stable sort by priority, cut to `limit`. Each key holds its pair's index, since typed arrays sort far faster. */
function first(pairs: Pair[], limit: number): Pair[] {
  const { length } = pairs;
  const keys = new Float64Array(length);
  for (let at = 0; at < length; at++) keys[at] = pairs[at]!.priority * length + at;
  keys.sort();
  const kept: Pair[] = [];
  for (let at = 0; at < Math.min(limit, length); at++) kept.push(pairs[keys[at]! % length]!);
  return kept;
}

/** Two huge neighbours, such as the rows of a generated table, would make pairing quadratic. */
const MAX_GROUP = 256;

function pairUp(left: Leaf[], right: Leaf[], depthBudget: number, offer: (from: Leaf, to: Leaf) => void): void {
  const rightCount = Math.min(right.length, MAX_GROUP);
  for (let i = Math.max(0, left.length - MAX_GROUP); i < left.length; i++) {
    const from = left[i]!;
    for (let j = 0; j < rightCount; j++) if (from.depth + right[j]!.depth <= depthBudget) offer(from, right[j]!);
  }
}

function pathBetween(from: Step, to: Step): string[] {
  const path: string[] = [];
  const down: string[] = [];
  while (from !== to) {
    if (from.depth >= to.depth) {
      path.push(from.label.text);
      from = from.up!;
    } else {
      down.push(to.label.text);
      to = to.up!;
    }
  }
  path.push(from.label.apex);
  while (down.length > 0) path.push(down.pop()!);
  return path;
}

function wordsOf(leaf: Leaf['source']): string[] {
  if (leaf.kind === 'own name') return [OWN_NAME];
  if (leaf.kind === 'number') return [COMMON_NUMBERS.has(leaf.text) ? leaf.text : NUMBER];
  return subtokensOf(leaf.text).slice(0, SUMMED_SUBTOKENS);
}

const labels = new Map<string, Label>();

function labelOf(text: string): Label {
  let label = labels.get(text);
  if (!label) {
    const hash = [...text].reduce((sum, c) => mix(sum, c.charCodeAt(0)), 0);
    labels.set(text, (label = { text, hash, apex: `^${text}`, numbered: [] }));
  }
  return label;
}

/** Scrambles two integers into 30 bits, which V8 keeps unboxed. */
function mix(a: number, b: number): number {
  let x = Math.imul(a ^ 0x9e3779b9, 0x85ebca6b) + b;
  x = Math.imul(x ^ (x >>> 15), 0xc2b2ae35);
  x = Math.imul(x ^ (x >>> 13), 0x27d4eb2f);
  return (x ^ (x >>> 16)) >>> 2;
}
