// How each of our formats begins, which is how an earlier run's file is told from someone else's of the same name.
import { closeSync, openSync, readSync } from 'node:fs';
import type { Derived } from './output';
import { reading } from './text';

/** Room for the keys that lead a file, with long paths among their values. */
const HEAD_BYTES = 16_384;

const BEGINNINGS = {
  /** A shard may have no results. */
  results: /^$|^\{"id":.*"file":.*"line":\d.*"before":\{"prediction":/,
  summary: /^\{\s*"formatVersion": \d+,\s*"version": [^]*"hash": /,
  checkpoint: /^\{"formatVersion":\d+,"identity":/,
  shard: /^\{"formatVersion":\d+,"examples":\d+,"settings":/,
  poisoning: /^\{\s*"formatVersion": \d+,\s*"version": [^]*"attack": /,
  frequencies: /^\{"formatVersion":\d+,"frequencies":/,
  plot: /^<svg [^>]*class="chart"/,
  /** One that wrote a data.jsonl too. */
  pairs: /^\{\s*"formatVersion": \d+,\s*"version": [^]*"attack": [^]*"placement": /,
  report: /^<!doctype html>[^]*· Misnomer<\/title>/,
};

export function ownFile(file: string, format: keyof typeof BEGINNINGS): Derived {
  return { file, isOurs: (place) => isOwnFile(place, format) };
}

export function isOwnFile(file: string, format: keyof typeof BEGINNINGS): boolean {
  return BEGINNINGS[format].test(headOf(file));
}

function headOf(file: string): string {
  return reading(file, () => {
    const [head, descriptor] = [Buffer.alloc(HEAD_BYTES), openSync(file, 'r')];
    const length = readSync(descriptor, head);
    closeSync(descriptor);
    return head.toString('utf8', 0, length);
  });
}
