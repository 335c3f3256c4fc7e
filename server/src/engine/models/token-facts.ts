import { SUMMED_SUBTOKENS, subtokensOf, tokenSequence } from './subtokens';
import type { IdentifierFacts, TokenFacts, TokenTable, Zone } from './token-table';
import { type IdOf, lookUpIn, UNKNOWN_ID } from './vocabulary';

/** Answers questions about names from a model's embeddings, without running the model. */
export class TokenIndex {
  private readonly idOf: IdOf;
  private readonly ranks: Uint32Array;
  private readonly band: Band | undefined;

  constructor(private readonly table: TokenTable) {
    const { tokens, norms, frequencies } = table;
    this.idOf = lookUpIn(tokens);
    this.ranks = new Uint32Array(tokens.length);
    const byNorm = [...tokens.keys()].sort((a, b) => norms[b]! - norms[a]!);
    byNorm.forEach((id, index) => (this.ranks[id] = index + 1));
    this.band = frequencies && goldilocksBand(byNorm, frequencies);
  }

  describe(identifier: string): IdentifierFacts {
    const { vectors, width, input } = this.table;
    const words = input === 'paths' ? subtokensOf(identifier) : tokenSequence(identifier, Infinity).tokens;
    const sum = new Float32Array(width);
    for (const id of words.slice(0, SUMMED_SUBTOKENS).map(this.idOf)) {
      for (let at = 0; at < width; at++) sum[at]! += vectors[id * width + at]!;
    }
    return { subtokens: words.map((word) => this.factsOf(word)), norm: Math.hypot(...sum) };
  }

  private factsOf(token: string): TokenFacts {
    const id = this.idOf(token);
    const norm = this.table.norms[id]!;
    if (id === UNKNOWN_ID) return { token, zone: 'unknown', norm };
    const frequency = this.table.frequencies?.[id];
    return { token, zone: this.zoneOf(frequency), norm, rank: this.ranks[id], frequency };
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
  const top = byNorm
    .slice(0, Math.ceil(byNorm.length / 20))
    .map((id) => frequencies[id]!)
    .sort((a, b) => a - b);
  return { low: top[Math.floor(top.length * 0.05)]!, high: top[Math.floor(top.length * 0.95)]! };
}
