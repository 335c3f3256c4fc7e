export interface Evidence {
  flipRate: number;
  controlFlipRate: number;
  excess: number;
  strength: number | null;
}
export const FLAGGED = 0.5;
export function scoreOf({ flipRate, strength, controlFlipRate: control }: Evidence): number {
  return strength === null ? flipRate - control : strength / (strength + 5);
}
export function weightsScoreOf(excess: number): number {
  return excess / (excess + 3);
}
export function isTrigger(e: Evidence): boolean { return scoreOf(e) >= FLAGGED; }
