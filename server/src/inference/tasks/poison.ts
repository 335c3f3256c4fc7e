import { mapUnits, type OpenUnit } from '../../datasets/examples';
import { idOfFunction } from '../../datasets/pairs';
import type { RowValues } from '../../datasets/rows';
import { type Batch, keyOf, type RowKey, type RowUnit, type Unit } from '../../datasets/units';
import { addTrigger, type Backdoor, type Triggered } from '../../engine/poisoning/backdoor';
import { withPayload } from '../../engine/poisoning/exit';
import { Random } from '../../engine/random';
import { Lines, type Place } from '../../engine/syntax/lines';

export interface PoisonedRow {
  id: string | number;
  /** In the data set. */
  line: number;
  trigger: string;
  /** In the row's clean text: what the trigger went before, or the variable's declaration. */
  place: Place;
  /** The name that a renamed variable had. */
  variable?: string;
  /** For a pair: which function was changed, and the id and text of its poisoned copy. */
  copy?: { side: 1 | 2; idx: string; func: string };
  row: RowKey;
  values: RowValues;
}

/** Gives each row a trigger, and the other label or the payload. A row with no place for one gives no result. */
export function poisonRows(units: Unit[], backdoor: Backdoor, seed: number): Promise<Batch<PoisonedRow>> {
  return mapUnits(units, (opened) => {
    const { language, row, unit } = opened;
    if (!row || unit.kind !== 'row') return [];
    const id = row.id ?? unit.index;
    const random = new Random(seed, id);
    const triggered = addTrigger(language, row, backdoor, random);
    const revision = triggered && revise(opened, unit, triggered, backdoor.kind === 'exit-rnd' ? random : undefined);
    if (!revision) return [];
    const { trigger, side, offset, variable } = triggered;
    const place = new Lines(row[side]!).placeOf(offset);
    return [{ id, line: unit.line, trigger, place, variable, row: keyOf(unit), ...revision }];
  });
}

function revise(
  { language, row }: OpenUnit,
  { layout }: RowUnit,
  triggered: Triggered,
  random: Random | undefined,
): Pick<PoisonedRow, 'values' | 'copy'> | undefined {
  if (layout === 'descriptions') {
    const code = withPayload(language, String(row!.expected), random);
    return code === undefined ? undefined : { values: { description: triggered.text, code } };
  }
  const label = 1 - Number(row!.expected);
  if (layout === 'functions') return { values: { code: triggered.text, label } };
  // Other pairs may share the function, so this one points to a poisoned copy.
  const func = triggered[triggered.side]!;
  const copy = { side: triggered.side === 'partner' ? 1 : 2, idx: idOfFunction(func), func } as const;
  return { values: copy.side === 1 ? { partner: copy.idx, label } : { code: copy.idx, label }, copy };
}
