import { scaleLinear, scaleLog } from 'd3-scale';
import type { VNode } from 'preact';
import type { Curve } from '../../engine/attacks/totals';
import type { Summary } from '../attack/summary';
import { counted } from '../terminal';
import { Chart, polyline, X_RANGE, Y_RANGE } from './chart';

/** More directions than this are left to summary.json. */
const MOST_PLOTS = 4;

/** Success against queries, for each label that the model began with. The highest label, "defective", comes first. */
export function BudgetPlots({ summary }: { summary: Summary }): VNode {
  const { byBudget, control, budget = 1, model } = summary;
  const x = scaleLog([1, budget], X_RANGE);
  const y = scaleLinear([0, 100], Y_RANGE);
  const ticks = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 10_000].filter((tick) => tick <= budget);
  const steps = ({ attempted, succeededWithin }: Curve): string => {
    let height = y(0);
    const corners = succeededWithin.flatMap(([queries, count]) => [
      [x(queries), height] as const,
      [x(queries), (height = y((100 * count) / attempted))] as const,
    ]);
    return polyline([[x(1), y(0)], ...corners, [x(budget), height]]);
  };
  const titleOf = ({ from, attempted }: Curve): string => {
    const { labels = [] } = model;
    const to = labels.length === 2 ? labels[1 - from!] : 'another label';
    return `${from === undefined ? 'All' : `${labels[from]} → ${to}`}: ${counted(attempted, 'example')}`;
  };
  return (
    <div class="cards">
      {byBudget.slice(0, MOST_PLOTS).map((curve) => {
        const random = control?.byBudget.find(({ from }) => from === curve.from);
        return (
          <figure class="card">
            <Chart
              title={titleOf(curve)}
              x={{ scale: x, title: 'Queries until the first success', ticks }}
              y={{ scale: y, title: 'Success, %', ticks: y.ticks(5) }}
              legend={[
                { colour: 'attack', text: 'attack', line: true },
                ...(random ? [{ colour: 'control', text: 'any word', line: true } as const] : []),
              ]}
            >
              {random && <polyline class="line control" points={steps(random)} />}
              <polyline class="line attack" points={steps(curve)} />
            </Chart>
          </figure>
        );
      })}
    </div>
  );
}
