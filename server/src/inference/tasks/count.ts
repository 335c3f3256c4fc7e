import { mapUnits } from '../../datasets/examples';
import type { Batch, Unit } from '../../datasets/units';
import { wordsOf } from '../../engine/attacks/counting';
import { subtokensOf } from '../../engine/models/subtokens';

/** How often each word occurs in the functions of each unit. */
export function countWords(units: Unit[]): Promise<Batch<Map<string, number>>> {
  return mapUnits(units, async (opened, attempt) => {
    const counts = new Map<string, number>();
    let covered = 0;
    for (const { text, span, line } of opened.examples('defect')) {
      // A nested function has been counted with the one around it.
      if (span.start < covered) continue;
      covered = span.end;
      const isProse = opened.unit.kind === 'row' && opened.unit.layout === 'descriptions';
      const words = await attempt(line, () => (isProse ? subtokensOf(text) : wordsOf(opened.language, text)));
      for (const word of words ?? []) counts.set(word, (counts.get(word) ?? 0) + 1);
    }
    return [counts];
  });
}
