import type { Tensor } from './graph';
import type { Manifest } from './manifest';
import type { TokenizerFiles } from './pretrained/pieces';

/** A model's input vocabulary and embeddings, as plain data that can cross between processes. */
export interface TokenTable {
  /** How the model reads code, which decides how a name splits. */
  input: Manifest['input'];
  tokenizer?: TokenizerFiles;
  /** A token's index is its id. Special ones, such as `<unk>`, are in angle brackets. */
  tokens: string[];
  /** Occurrences in the training data. */
  frequencies?: number[];
  norms: Float32Array;
  /** How far training moved each embedding from where it began. */
  drift?: number[];
  /** One row for each token. A pretrained model's are left out. */
  vectors?: Tensor;
}

/** Where a token lies on STRATA's curve of norm against frequency. */
export type Zone = 'rare' | 'goldilocks' | 'very frequent' | 'unknown';

export interface TokenFacts {
  token: string;
  /** Undefined for a model that has no frequencies. */
  zone: Zone | undefined;
  /** For an unknown token, that of the `<unk>` embedding, which the model reads in its place. */
  norm: number;
  /** 1 for the largest norm. */
  rank?: number;
  frequency?: number;
}

export interface IdentifierFacts {
  subtokens: TokenFacts[];
  /** The norm of the sum of the first five subtokens' embeddings, which is what code2seq reads. */
  norm?: number;
}
