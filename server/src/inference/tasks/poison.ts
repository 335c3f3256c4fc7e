import { mapUnits, type OpenUnit } from '../../datasets/examples';
import { idOfFunction } from '../../datasets/pairs';
import { revisedPair, revisedRow } from '../../datasets/rows';
import type { Batch, RowUnit, Unit } from '../../datasets/units';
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
  bytes: Uint8Array;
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
    return [{ id, line: unit.line, trigger, place: new Lines(row[side]!).placeOf(offset), variable, ...revision }];
  });
}

function revise(
  { language, row }: OpenUnit,
  { layout, bytes }: RowUnit,
  triggered: Triggered,
  random: Random | undefined,
): Pick<PoisonedRow, 'bytes' | 'copy'> | undefined {
  if (layout === 'descriptions') {
    const code = withPayload(language, String(row!.expected), random);
    return code === undefined ? undefined : { bytes: revisedRow(bytes!, { nl: triggered.text, code }) };
  }
  const target = 1 - Number(row!.expected);
  if (layout === 'functions') return { bytes: revisedRow(bytes!, { func: triggered.text, target }) };
  // Other pairs may share the function, so this one points to a poisoned copy.
  const func = triggered[triggered.side]!;
  const copy = { side: triggered.side === 'partner' ? 1 : 2, idx: idOfFunction(func), func } as const;
  const ids = copy.side === 1 ? [copy.idx, undefined] : [undefined, copy.idx];
  return { bytes: revisedPair(bytes!, [...ids, target]), copy };
}
