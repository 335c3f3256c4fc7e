import { mapUnits } from '../../datasets/examples';
import { revisedRow } from '../../datasets/rows';
import type { Batch, Unit } from '../../datasets/units';
import { plant, type TriggerKind } from '../../engine/poisoning/plant';
import { Random } from '../../engine/random';
import { applyEdits } from '../../engine/syntax/edits';
import { Lines, type Place } from '../../engine/syntax/lines';

export interface PoisonedRow {
  id: string | number;
  /** In the data set. */
  line: number;
  trigger: string;
  /** In the row's clean `func`: the token that the statement went before, or the variable's declaration. */
  place: Place;
  /** The name that a renamed variable had. */
  variable?: string;
  bytes: Uint8Array;
}

/** Gives each row a trigger and the label 0. A row with no place for one gives no result. */
export function poisonRows(units: Unit[], kind: TriggerKind, seed: number): Promise<Batch<PoisonedRow>> {
  return mapUnits(units, (opened) =>
    opened.examples('defect').flatMap((example) => {
      const { unit, text } = opened;
      const fn = opened.functionOf(example);
      const planting = fn && plant(opened.file, fn, kind, new Random(seed, example.id));
      if (!planting || unit.kind !== 'row') return [];
      const { trigger, offset, variable, edits } = planting;
      const bytes = revisedRow(unit.bytes!, applyEdits(text, edits), 0);
      return { id: example.id, line: unit.line, trigger, place: new Lines(text).placeOf(offset), variable, bytes };
    }),
  );
}
