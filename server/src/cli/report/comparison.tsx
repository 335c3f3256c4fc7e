import { type Comparison, describeTransfer, rateNameOf } from '../compare/comparison';
import { counted, points } from '../terminal';
import { renderPage } from './page';
import { Bars } from './results';

const SHOWN = 100;

export function renderComparison(comparison: Comparison): string {
  const { a, b, input, measures, transfers, regressions, replay } = comparison;
  const lead = measures.slice(0, 2).map(({ name, interval }) => {
    const verdict = !interval
      ? 'too few to tell'
      : interval[0] > 0
        ? 'B is better'
        : interval[1] < 0
          ? 'B is worse'
          : 'no clear difference';
    return `${name}: ${verdict}.`;
  });
  return renderPage(
    { title: `${b.name} against ${a.name}`, subject: input.path, lead: lead.join(' ') },
    <>
      <div class="cards wide">
        {measures.map((measure) => (
          <Bars
            title={measure.name}
            over={`${counted(measure.examples, 'example')}, by ${rateNameOf(comparison, measure)}; B − A: ${points(measure)}`}
            bars={[
              { text: `A: ${a.name}`, colour: 'plain', rate: measure.a, interval: null },
              { text: `B: ${b.name}`, colour: 'control', rate: measure.b, interval: null },
            ]}
          />
        ))}
      </div>
      <p class="soft">
        <small>
          Differences are in points, paired by example. Each attack has its own report: <a href="a/report.html">A</a>,{' '}
          <a href="b/report.html">B</a>.
        </small>
      </p>
      {transfers.length > 0 && [
        <h2>How attacks transfer</h2>,
        <p class="soft">These were made against one model, so they don't say which of the two is more robust.</p>,
        <div class="card">
          {transfers.map((transfer) => (
            <div>{describeTransfer(transfer)}</div>
          ))}
        </div>,
      ]}
      {regressions.length > 0 && [
        <h2>Where only B is fooled</h2>,
        <div class="card">
          <table>
            {regressions.slice(0, SHOWN).map(({ file, line, message }) => (
              <tr>
                <td>
                  {message} <small>{`${file}:${line}`}</small>
                </td>
              </tr>
            ))}
          </table>
        </div>,
      ]}
      <h2>The run</h2>
      <div class="card">
        <dl>
          <dt>Hashes</dt>
          <dd>{`A ${a.hash.slice(0, 12)}, B ${b.hash.slice(0, 12)}, input ${input.hash.slice(0, 12)}`}</dd>
          <dt>Replay</dt>
          <dd>
            <code>{replay}</code>
          </dd>
        </dl>
      </div>
    </>,
  );
}
