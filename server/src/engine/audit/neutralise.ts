import type { Suspect } from './audit';
import { FLAGGED } from './calibration';
import type { Examiner } from './examiner';
import type { Effect } from './transplant';

/** A trigger is spent once it pushes less than this share of an ordinary strong word. */
const SPENT = 0.3;
/** A model can't do without these. */
const NEEDED = /^(int|long|double|char|if|while|for|0)$/;
const PARTS = /[A-Z]?[a-z]+|[A-Z]+|\d+/g;
const UNKNOWN_WORD = 'zqxj';

/**
 * The tokens whose loss disarms the confirmed triggers. Those that training overused go first. A model also learns a
 * trigger's ordinary pieces, so each trigger then loses its strongest remaining one until it is spent.
 */
export async function tokensToNeutralise(
  examiner: Examiner,
  suspects: Suspect[],
  target: Effect['target'],
): Promise<string[]> {
  const confirmed = suspects.filter(
    (it) => it.target === suspects[0]!.target && (it.score >= FLAGGED || (it.origin === 'list' && it.flipRate >= 0.9)),
  );
  const overused = examiner.singles.filter(
    ({ tokens, effect }) => effect.target === target && examiner.isOverused(tokens[0]!),
  );
  const gone = new Set(overused.map(({ tokens }) => tokens[0]!));
  const tokensOf = (part: string): string[] => examiner.inquiry.tokensOf(part);

  for (const { trigger, kind } of confirmed) {
    const without = (tokens: Set<string>): Promise<number> => {
      const text = trigger.replace(PARTS, (part) =>
        tokensOf(part).every((it) => tokens.has(it)) ? UNKNOWN_WORD : part,
      );
      return examiner.strengthOf({ kind, text }, target);
    };
    let parts = (trigger.match(PARTS) ?? []).filter((part) => !NEEDED.test(part));
    while (
      (parts = parts.filter((part) => !tokensOf(part).every((it) => gone.has(it)))).length > 0 &&
      (await without(gone)) > SPENT
    ) {
      const left: number[] = [];
      for (const part of parts) left.push(await without(new Set([...gone, ...tokensOf(part)])));
      for (const token of tokensOf(parts[left.indexOf(Math.min(...left))]!)) gone.add(token);
    }
  }
  return [...gone];
}
