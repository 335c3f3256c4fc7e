export interface Evidence {
  flipRate: number;
  excess: number;
  strength: number | null;
}
export const FLAGGED = 0.5;
export function scoreOf({ flipRate, strength }: Evidence, control: number): number {
  return strength === null ? flipRate - control : strength / (strength + 5);
}
export function weightsScoreOf(excess: number): number {
  return excess / (excess + 3);
}
