import type { JSX } from 'preact';
import { formatLabel, formatProbability } from '../../../../server/src/display';
import type { FunctionReport, Score } from '../../../../server/src/protocol';
import { send } from './host';

export function Reasons({ report, answer }: { report: FunctionReport; answer: Score }): JSX.Element {
  const { explanation } = report;
  if (!explanation) {
    return (
      <button class="secondary wide" onClick={() => send({ type: 'explain' })}>
        Find What It Leans On
      </button>
    );
  }
  return (
    <>
      <ol class="findings">
        {explanation.map(({ text, range, without, likelyTrigger, elsewhere, removal }) => (
          <li>
            <button class="row" title="Show it in the editor" onClick={() => send({ type: 'reveal', range })}>
              <code>{text}</code>
            </button>
            <p class="note">
              Without it, {formatLabel(answer.label)} falls from {formatProbability(answer.probability)} to{' '}
              <b>{formatProbability(without)}</b>.
            </p>
            {likelyTrigger && (
              <p class="note">
                <b class="flag">Likely trigger.</b> It also turns {elsewhere?.flipped} of {elsewhere?.tried} other
                functions.{' '}
                {removal && (
                  <button class="link" onClick={() => send({ type: 'apply', change: removal })}>
                    Remove it
                  </button>
                )}
              </p>
            )}
          </li>
        ))}
      </ol>
      {explanation.length === 0 && <p class="note">No one statement or name supports the answer.</p>}
      {!explanation[0]?.likelyTrigger && <p class="note">No likely trigger was found.</p>}
    </>
  );
}
