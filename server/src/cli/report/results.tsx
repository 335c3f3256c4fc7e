import type { VNode } from 'preact';
import { type Estimate, type Figures, qualityMeasure } from '../../engine/attacks/totals';
import type { Quality } from '../../engine/metrics/quality';
import type { Summary } from '../attack/summary';
import { counted, percent } from '../terminal';
import type { Colour } from './chart';

interface Bar extends Estimate {
  text: string;
  colour: Colour;
}

/** Success beside its control, and the model's quality before, under the control, and under the attack. */
export function Results({ summary }: { summary: Summary }): VNode {
  const { control, model, examples, attempted, before, onAttempted } = summary;
  const { title, of } = qualityMeasure(model.task);
  const compared = (estimate: (figures: Figures) => Estimate): Bar[] => [
    ...(control ? [{ text: 'Any word', colour: 'control', ...estimate(control) } as const] : []),
    { text: 'Attack', colour: 'attack', ...estimate(summary) },
  ];
  const original = { text: 'Before', colour: 'plain' } as const;
  // Only rightly labelled examples are attempted, so their accuracy would repeat the success rate.
  const showsAttempted = !model.labels && attempted > 0 && attempted < examples;
  return (
    <div class="cards">
      <Bars
        title="Success"
        over={`${counted(attempted, 'function')} attempted`}
        bars={compared(({ successRate, successInterval }) => ({ rate: successRate, interval: successInterval }))}
      />
      {showsAttempted && (
        <Bars
          title={`${title} where attempted`}
          over={counted(onAttempted.before.examples, 'function')}
          bars={[{ ...original, ...of(onAttempted.before) }, ...compared((figures) => of(figures.onAttempted.after))]}
        />
      )}
      {before.examples > 0 && (
        <Bars
          title={`${title} overall`}
          over={`${counted(before.examples, 'function')}, skipped ones included`}
          bars={[{ ...original, ...of(before) }, ...compared(({ after }) => of(after))]}
        />
      )}
      {before.examples > 0 &&
        before.average === 'macro' && [
          <Bars
            title="Macro F1 overall"
            over="the mean of each label's F1"
            bars={[{ ...original, ...f1Of(before) }, ...compared(({ after }) => f1Of(after))]}
          />,
          <Classes summary={summary} />,
        ]}
    </div>
  );
}

function f1Of({ f1, f1Interval }: Quality): Estimate {
  return { rate: f1, interval: f1Interval };
}

function Classes({ summary: { before, after } }: { summary: Summary }): VNode {
  return (
    <div class="card">
      <h3>F1 by label</h3>
      <small>before → after the attack</small>
      <table>
        {before.classes?.map(({ label, examples, f1 }, at) => (
          <tr>
            <th scope="row">{label}</th>
            <td class="count">{counted(examples, 'function')}</td>
            <td class="count">{`${percent(f1)} → ${percent(after.classes![at]!.f1)}`}</td>
          </tr>
        ))}
      </table>
    </div>
  );
}

export function Bars({ title, over, bars }: { title: string; over: string; bars: Bar[] }): VNode {
  const at = (rate: number): string => `${(rate * 100).toFixed(2)}%`;
  return (
    <div class="card">
      <h3>{title}</h3>
      <small>{over}</small>
      {bars.map(({ text, colour, rate, interval }) => (
        <div class="bar">
          <span>{text}</span>
          <span>
            {interval && <small>{interval.map((end) => (end * 100).toFixed(1)).join('–')} </small>}{' '}
            <b>{percent(rate)}</b>
          </span>
          <svg class="chart" aria-hidden="true">
            <rect class="track" width="100%" height="14" rx="2" />
            <rect class={`mark ${colour}`} width={at(rate ?? 0)} height="14" rx="2" />
            {interval && (
              <g class="line ink">
                <line x1={at(interval[0])} x2={at(interval[1])} y1="7" y2="7" />
                {interval.map((end) => (
                  <line x1={at(end)} x2={at(end)} y1="3" y2="11" />
                ))}
              </g>
            )}
          </svg>
        </div>
      ))}
    </div>
  );
}
