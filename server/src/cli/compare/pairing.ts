import { type AttackResult, readResults } from '../../datasets/attack-results';
import { creditOf, PairedMean } from '../../engine/metrics/paired';
import { findingOf } from '../attack/summary';
import { type Finding, MOST_FINDINGS } from '../sarif';
import type { Measure } from './comparison';

/** Two models' credit, with the examples that have a known answer kept apart from those that have none. */
export class Credits {
  private readonly means = { truth: new PairedMean(), 'own answer': new PairedMean() };

  add(against: Measure['against'], a: number, b: number): void {
    this.means[against].add(a, b);
  }

  measures(name: string): Measure[] {
    const all = Object.entries(this.means).map(([against, { result }]) => ({ name, against, ...result }) as Measure);
    return all.filter(({ examples }) => examples > 0);
  }
}

/** Measures two runs on the examples that they share. */
export async function pairUp(first: string, second: string): Promise<{ measures: Measure[]; regressions: Finding[] }> {
  const [clean, attacked] = [new Credits(), new Credits()];
  const regressions: Finding[] = [];
  const others = new Map<string, Pick<AttackResult, 'status' | 'before' | 'after'>>();
  const keyOf = ({ id, line }: AttackResult): string => `${line} ${id}`;
  const rest = readResults(first);
  for await (const b of readResults(second)) {
    // The runs are in one order, but either model may have refused an example.
    for (let next; !others.has(keyOf(b)) && (next = (await rest.next()).value);) others.set(keyOf(next), next);
    const a = others.get(keyOf(b));
    others.delete(keyOf(b));
    if (!a) continue;
    const credit = (it: typeof a, when: 'before' | 'after'): number =>
      creditOf(it[when].prediction, b.expected ?? it.before.prediction);
    if (b.expected !== undefined) clean.add('truth', credit(a, 'before'), credit(b, 'before'));
    attacked.add(b.expected === undefined ? 'own answer' : 'truth', credit(a, 'after'), credit(b, 'after'));
    if (b.status === 'succeeded' && a.status === 'failed' && regressions.length < MOST_FINDINGS) {
      regressions.push(findingOf(b, 'B'));
    }
  }
  return { measures: [...clean.measures('As written'), ...attacked.measures('Under a fresh attack')], regressions };
}
