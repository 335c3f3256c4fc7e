import { extent, flatRollup, max, median, sort } from 'd3-array';
import { scaleLinear, scaleLog } from 'd3-scale';
import type { VNode } from 'preact';
import { isWord, type TokenStatistics } from '../../engine/attacks/vocabulary';
import { Chart, decades, pixel, polyline, X_RANGE, Y_RANGE } from './chart';

const MEASURES = {
  norm: { title: 'Norm by frequency', axis: 'L2 norm of the embedding' },
  drift: { title: 'Drift by frequency', axis: 'Distance from initialisation' },
};

/** Tokens are counted in squares of this side, so a plot's size doesn't grow with the vocabulary. */
const CELL = 4;
/** The median is taken over bands of this width, where they hold enough tokens to have one. */
const BAND = 24;
const FEWEST_IN_BAND = 5;

interface Point {
  frequency: number;
  value: number;
  marked: boolean;
}

/** STRATA's Figures 1 and 4, as far as the model has the data. `marked` words stand out, unless they are all of them. */
export function tokenPlots(
  { tokens, frequencies, norms, drift }: TokenStatistics,
  model: string,
  marked: readonly string[] = [],
): { measure: keyof typeof MEASURES; plot: VNode }[] {
  const chosen = new Set(marked.length < tokens.filter(isWord).length ? marked : []);
  return (['norm', 'drift'] as const).flatMap((measure) => {
    const values = measure === 'norm' ? norms : drift;
    // Special tokens, such as padding, are no words and may never have been counted.
    const points = tokens.flatMap((token, id): Point[] => {
      const [frequency = 0, value] = [frequencies?.[id], values?.[id]];
      return frequency > 0 && value !== undefined && !/^<.+>$/.test(token)
        ? [{ frequency, value, marked: chosen.has(token) }]
        : [];
    });
    const { title, axis } = MEASURES[measure];
    return points.length > 0
      ? [{ measure, plot: <Density title={`${title}: ${model}`} axis={axis} points={points} /> }]
      : [];
  });
}

function Density({ title, axis, points }: { title: string; axis: string; points: Point[] }): VNode {
  const [rarest, commonest] = extent(points, ({ frequency }) => frequency) as [number, number];
  const x = scaleLog([rarest / 1.3, commonest * 1.3], X_RANGE);
  const y = scaleLinear([0, max(points, ({ value }) => value)!], Y_RANGE).nice(5);
  const snapped = (position: number, step: number): number => Math.floor(position / step) * step;
  const cells = flatRollup(
    points,
    (group) => group.length,
    ({ marked }) => marked,
    ({ frequency }) => snapped(x(frequency), CELL),
    ({ value }) => snapped(y(value), CELL),
  );
  const densest = max(cells, (cell) => cell[3])!;
  const bands = flatRollup(
    points,
    (group) => group,
    ({ frequency }) => snapped(x(frequency), BAND),
  );
  const medians = sort(bands, ([band]) => band)
    .filter(([, group]) => group.length >= FEWEST_IN_BAND)
    .map(([, group]) => [x(median(group, (p) => p.frequency)!), y(median(group, (p) => p.value)!)] as const);

  return (
    <Chart
      title={title}
      x={{ scale: x, title: 'Occurrences in the training data', ticks: decades(x) }}
      y={{ scale: y, title: axis, ticks: y.ticks(5) }}
      legend={[
        { colour: 'control', text: `${points.length.toLocaleString('en')} tokens` },
        ...(points.some(({ marked }) => marked) ? [{ colour: 'attack', text: "the attack's words" } as const] : []),
        { colour: 'ink', text: 'median', line: true },
      ]}
    >
      {[false, true].map((layer) => (
        <g class={`mark ${layer ? 'attack' : 'control'}`}>
          {cells
            .filter(([marked]) => marked === layer)
            .map(([, left, top, count]) => (
              <rect
                x={left}
                y={top}
                width={CELL}
                height={CELL}
                opacity={pixel(0.3 + (0.7 * Math.log(count)) / Math.log(densest + 1))}
              />
            ))}
        </g>
      ))}
      <polyline class="line ink" points={polyline(medians)} />
    </Chart>
  );
}
