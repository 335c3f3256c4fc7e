import type { Restructuring, Rewrite } from '../language';
import { exchangeBooleans } from './exchange-booleans';
import { exchangeLoops } from './exchange-loops';
import type { Step } from './flow';
import { permuteStatements } from './permute-statements';
import type { Scope } from './scopes';
import type { Unit } from './unit';
import { wrapInTry } from './wrap-in-try';

const FINDERS: Record<Restructuring, (unit: Unit, scope: Scope, steps: Step[]) => Rewrite[]> = {
  'try-catch': wrapInTry,
  'boolean-exchange': exchangeBooleans,
  'loop-exchange': exchangeLoops,
  'permute-statements': permuteStatements,
};

export function rewrites(unit: Unit, scope: Scope, steps: Step[], kind: Restructuring): Rewrite[] {
  return unit.damage || unit.reflection.exposed.has(scope) ? [] : FINDERS[kind](unit, scope, steps);
}
