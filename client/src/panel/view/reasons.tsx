import type { JSX } from 'preact';
import type { FunctionReport } from '../../../../server/src/protocol';
import { send } from './host';

export function Reasons({ report: { explanation, cursor } }: { report: FunctionReport }): JSX.Element {
  if (!explanation) {
    return (
      <button class="secondary wide" onClick={() => send({ type: 'function', command: 'explain', cursor })}>
        Hide Each Statement and Name in Turn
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
              <span class="number">{without.toFixed(2)}</span>
            </button>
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
      <p class="note">
        {explanation.length > 0 ? "The top answer's probability without each." : 'No one part supports the answer.'}
        {!explanation[0]?.likelyTrigger && ' No likely trigger was found.'}
      </p>
    </>
  );
}
