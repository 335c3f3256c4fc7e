import { mapUnits } from '../../datasets/examples';
import { revisedRow } from '../../datasets/rows';
import type { Batch, Skip, Unit } from '../../datasets/units';
import { applyEdits } from '../../engine/syntax/edits';
import { Lines } from '../../engine/syntax/lines';
import { type Recipe, rewrite, type Rewritten } from '../../engine/transforms/rewrite';

export interface RewrittenUnit extends Omit<Rewritten, 'edits' | 'skipped'> {
  path: string;
  /** Of a row in its data set; 1 for a file. */
  line: number;
  /** The whole file, or the row with its line end. */
  bytes: Uint8Array;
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
    if (unit.kind === 'file') return [{ path: unit.path, line: 1, bytes: Buffer.from(text), ...counts }];
    const bytes = edits.length === 0 ? unit.bytes! : revisedRow(unit.bytes!, { func: text });
    return [{ path: unit.path, line: unit.line, bytes, ...counts }];
  });
  return { results, skips: [...skips, ...functionSkips] };
}
