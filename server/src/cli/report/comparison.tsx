import type { Comparison } from '../compare';
import { counted, points } from '../terminal';
import { renderPage } from './page';
import { Bars } from './results';

const SHOWN = 100;
const CREDIT = { names: 'F1 of each name', generate: 'BLEU of each method', summarize: 'BLEU of each text' };

/** What the rates of a comparison are. */
export function rateNameOf(task: Comparison['a']['task']): string {
  return task === 'defect' || task === 'clone' ? 'accuracy' : `the mean ${CREDIT[task]}`;
}

export function renderComparison({ a, b, input, measures, regressions, replay }: Comparison): string {
  const lead = measures
    .filter(({ fair }) => fair)
    .slice(0, 2)
    .map(({ name, interval }) => {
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
            over={`${counted(measure.examples, 'example')}; B − A: ${points(measure)}`}
            bars={[
              { text: `A: ${a.name}`, colour: 'plain', rate: measure.a, interval: null },
              { text: `B: ${b.name}`, colour: 'control', rate: measure.b, interval: null },
            ]}
          />
        ))}
      </div>
      <p class="soft">
        <small>
          Bars show {rateNameOf(a.task)}. Differences are in points, paired by example. A model's own counterexamples
          were made against it, so those cards show how well attacks transfer. Each attack has its own report:{' '}
          <a href="a/report.html">A</a>, <a href="b/report.html">B</a>.
        </small>
      </p>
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
