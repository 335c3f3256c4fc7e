import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import uPlot from 'uplot';
import type { FunctionReport, TokenCloud } from '../../../../server/src/protocol';

type Tokens = FunctionReport['tokens'];

const HEIGHT = 190;

/** STRATA's Figure 1 for the selected model, with this function's tokens marked. */
export function Plot({ cloud, tokens }: { cloud: TokenCloud | null | undefined; tokens: Tokens }): JSX.Element {
  const holder = useRef<HTMLDivElement>(null);
  // Every move of the cursor brings an equal list, which is no reason to draw again.
  const marks = JSON.stringify(tokens);
  useEffect(() => {
    const element = holder.current;
    if (!element || !cloud) return undefined;
    let plot: uPlot | undefined;
    const draw = (): void => {
      plot?.destroy();
      plot = element.clientWidth > 0 ? createPlot(element, cloud, tokens) : undefined;
    };
    // The first fires at once too. A canvas doesn't follow the theme, which VS Code sets as styles on the root.
    const observers = [new ResizeObserver(draw), new MutationObserver(draw)] as const;
    observers[0].observe(element);
    observers[1].observe(document.documentElement, { attributeFilter: ['style'] });
    return () => {
      for (const observer of observers) observer.disconnect();
      plot?.destroy();
    };
  }, [cloud, marks]);

  return (
    <>
      {cloud === null ? (
        <p class="note">
          This model comes with no frequencies. To count them in your corpus, run{' '}
          <code>misnomer tokens CORPUS --model MODEL --write</code>.
        </p>
      ) : (
        <figure>
          <div ref={holder} class="plot" role="img" aria-label="Embedding norm against training frequency" />
          <figcaption class="note">
            <span class="key goldilocks">Goldilocks zone</span> <span class="key local">variables</span>{' '}
            <span class="key other">other names here</span>
          </figcaption>
        </figure>
      )}
      <TokenList tokens={tokens} />
    </>
  );
}

function TokenList({ tokens }: { tokens: Tokens }): JSX.Element {
  return (
    <details class="tokens">
      <summary>This function's {tokens.length} tokens</summary>
      <table>
        <thead>
          <tr>
            {['Token', 'Norm', 'Frequency', 'Zone'].map((title) => (
              <th scope="col">{title}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {tokens
            .toSorted((a, b) => b.norm - a.norm)
            .map(({ token, norm, frequency, zone }) => (
              <tr>
                <td>
                  <code>{token}</code>
                </td>
                <td class="number">{norm.toFixed(2)}</td>
                <td class="number">{frequency?.toLocaleString('en-US') ?? '–'}</td>
                <td>{zone === 'goldilocks' ? 'Goldilocks' : (zone ?? '–')}</td>
              </tr>
            ))}
        </tbody>
      </table>
    </details>
  );
}

function createPlot(element: HTMLElement, cloud: TokenCloud, tokens: Tokens): uPlot {
  const style = getComputedStyle(element);
  const color = (name: string): string => style.getPropertyValue(`--${name}`);
  const extent = (values: number[]): [number, number] => [
    values.reduce((a, b) => Math.min(a, b), Infinity),
    values.reduce((a, b) => Math.max(a, b), -Infinity),
  ];
  const [[rarest, commonest], [least, most]] = [extent(cloud.frequencies), extent(cloud.norms)];
  const pad = (most - least) * 0.08 || 1;
  const font = `10px ${style.fontFamily}`;
  const axis = { stroke: color('muted'), font, labelFont: font, labelSize: 14, gap: 3, ticks: { show: false } };
  const grid = { stroke: color('rule'), width: 1 };
  const compact = new Intl.NumberFormat('en-US', { notation: 'compact' });
  const decades = Array.from({ length: 12 }, (_, power) => 10 ** power);
  const options: uPlot.Options = {
    width: element.clientWidth,
    height: HEIGHT,
    padding: [6, 8, 0, 0],
    legend: { show: false },
    cursor: { show: false },
    scales: {
      x: { time: false, distr: 3, range: () => [rarest / 1.3, commonest * 1.3] },
      y: { range: () => [Math.max(0, least - pad), most + pad] },
    },
    axes: [
      {
        ...axis,
        grid,
        label: 'occurrences in training',
        size: 18,
        splits: () => decades.filter((value) => value >= rarest / 1.3 && value <= commonest * 1.3),
        filter: (_, splits) => splits,
        values: (_, splits) => splits.map((value) => compact.format(value)),
      },
      { ...axis, grid, label: 'L2 norm', size: 24 },
    ],
    series: [{}, { paths: () => null, points: { show: false } }],
    hooks: { draw: [(plot) => drawPoints(plot, cloud, tokens, color, style.getPropertyValue('--code-font'))] },
  };
  return new uPlot(options, [extent(cloud.frequencies), extent(cloud.norms)], element);
}

function drawPoints(
  plot: uPlot,
  cloud: TokenCloud,
  tokens: Tokens,
  color: (name: string) => string,
  font: string,
): void {
  const { ctx, bbox } = plot;
  const px = uPlot.pxRatio;
  const at = (frequency: number, norm: number): [number, number] => [
    plot.valToPos(frequency, 'x', true),
    plot.valToPos(norm, 'y', true),
  ];
  ctx.save();
  ctx.globalAlpha = 0.3;
  for (const goldilocks of [false, true]) {
    ctx.fillStyle = color(goldilocks ? 'steady' : 'muted');
    cloud.frequencies.forEach((frequency, id) => {
      if ((cloud.zones[id] === 'goldilocks') !== goldilocks) return;
      const [x, y] = at(frequency, cloud.norms[id]!);
      ctx.fillRect(x - 0.75 * px, y - 0.75 * px, 1.5 * px, 1.5 * px);
    });
  }

  ctx.globalAlpha = 1;
  const marked = tokens.flatMap(({ token, frequency, norm, local }) =>
    frequency ? [{ token, local, point: at(frequency, norm) }] : [],
  );
  for (const { local, point } of marked.toReversed()) {
    ctx.beginPath();
    ctx.arc(...point, (local ? 3.5 : 2.5) * px, 0, 2 * Math.PI);
    ctx.lineWidth = px;
    ctx.strokeStyle = color(local ? 'surface' : 'text');
    ctx.fillStyle = color(local ? 'changed' : 'surface');
    ctx.fill();
    ctx.stroke();
  }

  ctx.font = `${10 * px}px ${font}`;
  Object.assign(ctx, { textAlign: 'left', textBaseline: 'middle', lineJoin: 'round', lineWidth: 3 * px });
  Object.assign(ctx, { strokeStyle: color('surface'), fillStyle: color('text') });
  const taken: { left: number; right: number; y: number }[] = [];
  for (const { token, point } of marked.filter(({ local }) => local).sort((a, b) => a.point[1] - b.point[1])) {
    const [x, y] = point;
    const { width } = ctx.measureText(token);
    const free = (left: number): boolean =>
      left + width <= bbox.left + bbox.width &&
      taken.every((other) => Math.abs(other.y - y) > 11 * px || left > other.right || left + width < other.left);
    const left = [x + 6 * px, x - 6 * px - width].find(free);
    if (left === undefined) continue;
    taken.push({ left, right: left + width, y });
    ctx.strokeText(token, left, y);
    ctx.fillText(token, left, y);
  }
  ctx.restore();
}
