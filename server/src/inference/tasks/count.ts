import { mapUnits } from '../../datasets/examples';
import type { Batch, Unit } from '../../datasets/units';
import { wordsOf } from '../../engine/attacks/counting';
import { loadLanguage } from '../../host/languages';

/** How often each word occurs in the functions of each unit. */
export function countWords(units: Unit[]): Promise<Batch<Map<string, number>>> {
  return mapUnits(units, async (opened, attempt) => {
    const language = await loadLanguage(opened.unit.language);
    const counts = new Map<string, number>();
    let covered = 0;
    for (const { text, span, line } of opened.examples('defect')) {
      // A nested function has been counted with the one around it.
      if (span.start < covered) continue;
      covered = span.end;
      const words = await attempt(line, () => wordsOf(language, text));
      for (const word of words ?? []) counts.set(word, (counts.get(word) ?? 0) + 1);
    }
    return [counts];
  });
}
