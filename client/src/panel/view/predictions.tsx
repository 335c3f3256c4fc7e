import type { JSX } from 'preact';
import type { FunctionCommand, FunctionReport, Reading } from '../../../../server/src/protocol';
import { send } from './host';
import { Scores } from './parts';

export function Predictions({ report, reading }: { report: FunctionReport; reading: Reading }): JSX.Element {
  const { name, cursor, edited, pinned } = report;
  const { before, now } = reading;
  const baseline = (command: FunctionCommand) => () => send({ type: 'function', command, cursor });
  return (
    <section class="predictions" aria-label="Predictions">
      <h2>
        <code title={name}>{name}</code>
        {before && (
          <span class={`verdict ${toneOf(reading)}`}>{fooled(reading) ? 'answer changed' : 'same answer'}</span>
        )}
      </h2>
      <div class="columns">
        {before && <Scores title={pinned ? 'Before (pinned)' : 'Before'} tone="before" scores={before} />}
        <Scores title={before ? 'After' : 'Top predictions'} tone={toneOf(reading)} scores={now} />
      </div>
      {reading.truncated && <p class="note">The model stops reading where the editor dims the code.</p>}
      {(edited || pinned) && (
        <div class="buttons">
          <button
            class="secondary"
            disabled={!edited}
            title="Restore the baseline's text"
            onClick={baseline('revertToBaseline')}
          >
            Revert
          </button>
          <button
            class="secondary"
            disabled={!edited}
            title="Make this version the baseline"
            onClick={baseline('pinBaseline')}
          >
            Pin
          </button>
          <button
            class="secondary"
            disabled={!pinned}
            title="Make the version that was opened the baseline again"
            onClick={baseline('resetBaseline')}
          >
            Reset
          </button>
        </div>
      )}
    </section>
  );
}

function fooled({ before, now }: Reading): boolean {
  return before !== undefined && before[0]?.label !== now[0]?.label;
}

export function toneOf(reading: Reading): 'changed' | 'steady' {
  return fooled(reading) ? 'changed' : 'steady';
}
