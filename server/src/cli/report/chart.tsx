import type { ScaleContinuousNumeric } from 'd3-scale';
import type { ComponentChildren, VNode } from 'preact';
import { renderToString } from 'preact-render-to-string';
import { LIGHT, type Palette, THEMED } from './theme';

export type Scale = ScaleContinuousNumeric<number, number>;

const [WIDTH, HEIGHT] = [480, 340];
/** The plotting area, as the ranges of a chart's scales. */
export const X_RANGE = [56, WIDTH - 20] as const;
export const Y_RANGE = [HEIGHT - 48, 56] as const;

const styleIn = ({ card, ink, soft, grid, attack, control, plain }: Palette): string => `
.chart { font-size: 12px; font-family: system-ui, sans-serif; }
.chart text { fill: ${soft}; }
.chart .heading { fill: ${ink}; font-size: 14px; font-weight: 600; }
.chart .ground { fill: ${card}; }
.chart .grid { stroke: ${grid}; }
.chart .line { fill: none; stroke: currentColor; stroke-width: 2; stroke-linejoin: round; }
.chart .mark { fill: currentColor; }
.chart .attack { color: ${attack}; }
.chart .control { color: ${control}; }
.chart .plain { color: ${plain}; }
.chart .ink { color: ${ink}; }
`;

/** The style of the charts in a page, which follow its theme. */
export const CHART_STYLE = styleIn(THEMED);

export type Colour = 'attack' | 'control' | 'plain' | 'ink';

interface Axis {
  scale: Scale;
  title: string;
  ticks: number[];
}

interface Props {
  title: string;
  x: Axis;
  y: Axis;
  legend: { colour: Colour; text: string; line?: boolean }[];
  children: ComponentChildren;
}

/** A title, a legend and two axes around some marks. */
export function Chart({ title, x, y, legend, children }: Props): VNode {
  const [[left, right], [bottom, top]] = [X_RANGE, Y_RANGE];
  const label = (tick: number): string => tick.toLocaleString('en', { notation: 'compact' });
  const before = (index: number): number =>
    legend.slice(0, index).reduce((sum, { text }) => sum + 32 + text.length * 6.4, 0);
  return (
    <svg
      xmlns="http://www.w3.org/2000/svg"
      class="chart"
      viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
      role="img"
      aria-label={title}
    >
      <rect class="ground" width={WIDTH} height={HEIGHT} />
      <text class="heading" x={12} y={20}>
        {title}
      </text>
      {legend.map(({ colour, text, line }, index) => (
        <g class={colour} transform={`translate(${pixel(12 + before(index))} 40)`}>
          <rect class="mark" y={line ? -5 : -9} width={10} height={line ? 2 : 10} />
          <text x={15}>{text}</text>
        </g>
      ))}
      {y.ticks.map((tick) => (
        <g transform={`translate(0 ${pixel(y.scale(tick))})`}>
          <line class="grid" x1={left} x2={right} />
          <text x={left - 8} dy="0.32em" text-anchor="end">
            {label(tick)}
          </text>
        </g>
      ))}
      {x.ticks.map((tick) => (
        <g transform={`translate(${pixel(x.scale(tick))} 0)`}>
          <line class="grid" y1={top} y2={bottom + 4} />
          <text y={bottom + 18} text-anchor="middle">
            {label(tick)}
          </text>
        </g>
      ))}
      <text x={(left + right) / 2} y={HEIGHT - 10} text-anchor="middle">
        {x.title}
      </text>
      <text transform={`translate(18 ${(top + bottom) / 2}) rotate(-90)`} text-anchor="middle">
        {y.title}
      </text>
      {children}
    </svg>
  );
}

export function pixel(position: number): number {
  return Math.round(position * 10) / 10;
}

export function polyline(points: readonly (readonly [number, number])[]): string {
  return points.map((point) => point.map(pixel).join(',')).join(' ');
}

/** The powers of ten within a logarithmic scale. */
export function decades(scale: Scale): number[] {
  const [low, high] = scale.domain() as [number, number];
  return Array.from({ length: 16 }, (_, power) => 10 ** power).filter((tick) => low <= tick && tick <= high);
}

/** A chart as a file of its own. Its colours are spelt out, since the programs that set a paper know no CSS variables. */
export function svgFile(chart: VNode): string {
  return `${renderToString(chart).replace(/<\/svg>$/, `<style>${styleIn(LIGHT)}</style></svg>`)}\n`;
}
