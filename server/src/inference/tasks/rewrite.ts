import { mapUnits } from '../../datasets/examples';
import type { Batch, Skip, Unit } from '../../datasets/units';
import { applyEdits } from '../../engine/syntax/edits';
import { Lines } from '../../engine/syntax/lines';
import { type Recipe, rewrite, type Rewritten } from '../../engine/transforms/rewrite';

export interface RewrittenFile extends Omit<Rewritten, 'edits' | 'skipped'> {
  path: string;
  text: string;
}

export async function rewriteFiles(units: Unit[], recipe: Recipe): Promise<Batch<RewrittenFile>> {
  const functionSkips: Skip[] = [];
  const { results, skips } = await mapUnits(units, ({ file, unit: { path } }) => {
    const { edits, skipped, ...counts } = rewrite(file, recipe);
    if (skipped.length > 0) {
      const lines = new Lines(file.text);
      for (const { fn, reason } of skipped) {
        functionSkips.push({ file: path, line: lines.placeOf(fn.nameSpan.start).line, reason });
      }
    }
    return [{ path, text: applyEdits(file.text, edits), ...counts }];
  });
  return { results, skips: [...skips, ...functionSkips] };
}
