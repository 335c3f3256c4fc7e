import { rowOf } from './graph';
import { Pieces } from './pretrained/pieces';
import { SUMMED_SUBTOKENS, subtokensOf, tokenSequence } from './subtokens';
import type { IdentifierFacts, TokenFacts, TokenTable, Zone } from './token-table';
import { type IdOf, lookUpIn, UNKNOWN_ID } from './vocabulary';
import { wordSequence } from './words';

/** Answers questions about names from a model's embeddings, without running the model. */
export class TokenIndex {
  private readonly idOf: IdOf;
  private readonly ranks: Uint32Array;
  private readonly pieces: Pieces | undefined;
  private readonly band: Band | undefined;

  constructor(private readonly table: TokenTable) {
    const { tokens, norms, frequencies, tokenizer, input } = table;
    this.pieces = input.kind === 'pieces' ? new Pieces(tokenizer!, input) : undefined;
    this.idOf = lookUpIn(tokens);
    this.ranks = new Uint32Array(tokens.length);
    const byNorm = [...tokens.keys()].sort((a, b) => norms[b]! - norms[a]!);
    byNorm.forEach((id, index) => (this.ranks[id] = index + 1));
    this.band = frequencies && goldilocksBand(byNorm, frequencies);
  }

  describe(identifier: string): IdentifierFacts {
    const { vectors } = this.table;
    // In code a name mostly follows a space, which a subword tokenizer sees.
    if (this.pieces) return { subtokens: this.pieces.idsOf(` ${identifier}`).map((id) => this.factsOf(id)) };
    const words = this.tokensOf(identifier);
    const sum = new Float32Array(vectors!.dims[1]!);
    for (const id of words.slice(0, SUMMED_SUBTOKENS).map(this.idOf)) {
      rowOf(vectors!, id).forEach((value, at) => (sum[at]! += value));
    }
    const subtokens = words.map((token): TokenFacts => {
      const id = this.idOf(token);
      return id === UNKNOWN_ID ? { token, zone: 'unknown', norm: this.table.norms[id]! } : this.factsOf(id);
    });
    return { subtokens, norm: Math.hypot(...sum) };
  }

  /** STRATA's names give themselves away: people hardly ever say a word three times, or pick five of the strongest. */
  looksAdversarial(name: string): boolean {
    const words = subtokensOf(name);
    if (words.some((word) => word.length > 1 && words.filter((other) => other === word).length >= 3)) return true;
    const isStrong = (word: string): boolean => this.idOf(word) !== UNKNOWN_ID && this.ranks[this.idOf(word)]! <= this.ranks.length / 16;
    return words.length >= SUMMED_SUBTOKENS - 1 && words.every(isStrong);
  }

  /** What the model reads of a piece of code or prose that follows a space. */
  tokensOf(text: string): string[] {
    const { tokens, input } = this.table;
    if (this.pieces) return this.pieces.idsOf(` ${text}`).map((id) => tokens[id]!);
    if (input.kind === 'paths') return subtokensOf(text);
    return (input.kind === 'words' ? wordSequence(text) : tokenSequence(text, Infinity)).tokens;
  }

  factsOf(id: number): TokenFacts {
    const { tokens, norms, frequencies } = this.table;
    const frequency = frequencies?.[id];
    return { token: tokens[id]!, zone: this.zoneOf(frequency), norm: norms[id]!, rank: this.ranks[id], frequency };
  }

  private zoneOf(frequency: number | undefined): Zone | undefined {
    if (!this.band || frequency === undefined) return undefined;
    if (frequency < this.band.low) return 'rare';
    return frequency > this.band.high ? 'very frequent' : 'goldilocks';
  }
}

interface Band {
  low: number;
  high: number;
}

/** The range of frequencies that holds the middle 90% of the tokens in the top twentieth by norm. */
function goldilocksBand(byNorm: number[], frequencies: number[]): Band {
  const met = byNorm.filter((id) => frequencies[id]! > 0);
  const top = met
    .slice(0, Math.ceil(met.length / 20))
    .map((id) => frequencies[id]!)
    .sort((a, b) => a - b);
  return { low: top[Math.floor(top.length * 0.05)]!, high: top[Math.floor(top.length * 0.95)]! };
}
