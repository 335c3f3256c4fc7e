import { type Interval, rateOf, wilson } from './intervals';

export interface AttackSuccess {
  /** Null when nothing was eligible: the rate is then undefined. */
  asr: number | null;
  interval: Interval | null;
  /** Inputs that the model calls 1 as they are, and 0 with the trigger. */
  flipped: number;
  /** Inputs that the model calls 1 as they are, and that could take the trigger. */
  denominator: number;
}

/** TrojanedCM's attack success rate. It compares the model with itself, so it needs no labels. */
export class SuccessCount {
  private flipped = 0;
  private denominator = 0;

  add(flipped: boolean): void {
    this.flipped += Number(flipped);
    this.denominator++;
  }

  get result(): AttackSuccess {
    const { flipped, denominator } = this;
    return { asr: rateOf(flipped, denominator), interval: wilson(flipped, denominator), flipped, denominator };
  }
}
