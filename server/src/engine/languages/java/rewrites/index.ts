import type { SyntaxNode } from '../../../syntax/node';
import type { Restructuring, Rewrite } from '../../language';
import type { Unit } from '../unit';
import { exchangeBooleans } from './exchange-booleans';
import { exchangeLoops } from './exchange-loops';
import { permuteStatements } from './permute-statements';
import { wrapInTry } from './wrap-in-try';

const FINDERS: Record<Restructuring, (unit: Unit, fn: SyntaxNode) => Rewrite[]> = {
  'try-catch': wrapInTry,
  'boolean-exchange': exchangeBooleans,
  'loop-exchange': exchangeLoops,
  'permute-statements': permuteStatements,
};

/** Moving code takes a full picture of the function, so one with any parse error gets none. */
export function rewrites(unit: Unit, fn: SyntaxNode, kind: Restructuring): Rewrite[] {
  return unit.damage.overlaps(fn) ? [] : FINDERS[kind](unit, fn).sort((a, b) => a.site.start - b.site.start);
}
