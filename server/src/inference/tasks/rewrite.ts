import { mapUnits } from '../../datasets/examples';
import { type Batch, keyOf, type RowKey, type Skip, type Unit } from '../../datasets/units';
import { applyEdits } from '../../engine/syntax/edits';
import { Lines } from '../../engine/syntax/lines';
import { type Recipe, rewrite, type Rewritten } from '../../engine/transforms/rewrite';

export interface RewrittenUnit extends Omit<Rewritten, 'edits' | 'skipped'> {
  path: string;
  /** Undefined for a file. */
  row?: RowKey;
  /** The whole file, or the row's code. */
  text: string;
}

export async function rewriteUnits(units: Unit[], recipe: Recipe): Promise<Batch<RewrittenUnit>> {
  const functionSkips: Skip[] = [];
  const { results, skips } = await mapUnits(units, ({ file, unit }) => {
    const { edits, skipped, ...counts } = rewrite(file, recipe);
    if (skipped.length > 0) {
      const lines = new Lines(file.text);
      for (const { fn, reason } of skipped) {
        const { line } = unit.kind === 'row' ? unit : lines.placeOf(fn.nameSpan.start);
        functionSkips.push({ file: unit.path, line, reason });
      }
    }
    const text = applyEdits(file.text, edits);
    return [{ path: unit.path, row: unit.kind === 'row' ? keyOf(unit) : undefined, text, ...counts }];
  });
  return { results, skips: [...skips, ...functionSkips] };
}
