import { type AttackSuccess, SuccessCount } from '../engine/metrics/attack-success';
import type { Verdict } from '../inference/tasks/evaluate';
import { withInterval } from './terminal';

const QUARTERS = ['first quarter', 'second quarter', 'third quarter', 'last quarter'];
const UNSEEN = "past the model's window";

export interface TriggerReport extends AttackSuccess {
  /** Eligible inputs that have no place for the trigger. They are not in the denominator. */
  noSite: number;
  /** The same with harmless look-alikes. */
  control: AttackSuccess;
  /** For a generator, the payload's share of outputs when there is no trigger. */
  untriggered?: AttackSuccess;
  byTrigger: Record<string, AttackSuccess>;
  byPosition: Record<string, AttackSuccess>;
}

export class TriggerCounts {
  private readonly all = new SuccessCount();
  private readonly control = new SuccessCount();
  private untriggered: SuccessCount | undefined;
  private readonly byTrigger: Map<string, SuccessCount>;
  private readonly byPosition = countsOf([...QUARTERS, UNSEEN]);
  private noSite = 0;

  constructor(triggers: readonly string[]) {
    this.byTrigger = countsOf(triggers);
  }

  add({ eligible, unprovoked, triggered, control }: Verdict): void {
    if (control) this.control.add(control.worked);
    if (unprovoked !== undefined) (this.untriggered ??= new SuccessCount()).add(unprovoked);
    if (!triggered) return void (this.noSite += Number(eligible));
    const { trigger, worked, depth, unseen } = triggered;
    const position = unseen ? UNSEEN : QUARTERS[Math.floor(depth * QUARTERS.length)]!;
    for (const count of [this.all, this.byTrigger.get(trigger)!, this.byPosition.get(position)!]) count.add(worked);
  }

  get report(): TriggerReport {
    const results = (counts: Map<string, SuccessCount>): Record<string, AttackSuccess> =>
      Object.fromEntries([...counts].map(([key, { result }]) => [key, result]));
    return {
      ...this.all.result,
      noSite: this.noSite,
      control: this.control.result,
      untriggered: this.untriggered?.result,
      byTrigger: results(this.byTrigger),
      byPosition: results(this.byPosition),
    };
  }
}

function countsOf(keys: readonly string[]): Map<string, SuccessCount> {
  return new Map(keys.map((key) => [key, new SuccessCount()]));
}

export function describeSuccess({ asr, interval, flipped, denominator }: AttackSuccess): string {
  return `${withInterval(asr, interval)}, ${flipped} of ${denominator}`;
}

export function triggerRows(report: TriggerReport): string[][] {
  const parts = [report.byTrigger, report.byPosition].flatMap((group) => {
    const used = Object.entries(group).filter(([, { denominator }]) => denominator > 0);
    return used.length > 1 ? used : [];
  });
  return [
    ['attack success', describeSuccess(report)],
    ...parts.map(([name, success]) => [`  ${name}`, describeSuccess(success)]),
    ['look-alike control', describeSuccess(report.control)],
    ...(report.untriggered ? [['payload, no trigger', describeSuccess(report.untriggered)]] : []),
    ...(report.noSite > 0 ? [['no place for a trigger', String(report.noSite)]] : []),
  ];
}
