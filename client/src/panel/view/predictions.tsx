import type { JSX } from 'preact';
import { FLIP, isFlip, ORIGINS } from '../../../../server/src/display';
import type { FunctionCommand, FunctionReport, Reading } from '../../../../server/src/protocol';
import { send } from './host';
import { Name, Scores } from './parts';

export function Predictions({ report, reading }: { report: FunctionReport; reading: Reading }): JSX.Element {
  const { name, cursor, baseline, edited, pinned } = report;
  const { before, now } = reading;
  const button = (label: string, command: FunctionCommand, title: string): JSX.Element => (
    <button class="secondary" title={title} onClick={() => send({ type: 'function', command, cursor })}>
      {label}
    </button>
  );
  return (
    <section class="predictions" aria-label="Predictions">
      <h2>
        <Name text={name} />
        {before && <Verdict reading={reading} />}
      </h2>
      <div class="columns">
        {before && <Scores title="Before" tone="before" scores={before} />}
        <Scores title={before ? 'After' : 'Top predictions'} tone={toneOf(reading)} scores={now} />
      </div>
      {edited && baseline && <p class="note">Compared with the function {ORIGINS[baseline]}.</p>}
      {!baseline && <p class="note">This function is new. Pin it to compare later edits with.</p>}
      {now.some(({ probability }) => probability > now[0]!.probability) && (
        <p class="note">The model picks its answer a word at a time, so another can be likelier as a whole.</p>
      )}
      {reading.truncated && <p class="note">The model doesn't read the code that the editor dims.</p>}
      {(edited || pinned || !baseline) && (
        <div class="buttons">
          {edited &&
            button('Revert', 'revertToBaseline', 'Go back to that version. It asks before dropping your own edits.')}
          {(edited || !baseline) && button('Pin', 'pinBaseline', 'Compare later edits with this version')}
          {pinned && button('Reset', 'resetBaseline', 'Compare with the version that was opened')}
        </div>
      )}
    </section>
  );
}

export function Verdict({ reading, brief }: { reading: Reading; brief?: boolean }): JSX.Element {
  const tone = toneOf(reading);
  const [changed, same] = brief ? ['changed', 'same'] : ['answer changed', 'same answer'];
  return <span class={`verdict ${tone}`}>{tone === 'changed' ? `${FLIP} ${changed}` : same}</span>;
}

export function toneOf({ before, now }: Reading): 'changed' | 'steady' {
  return isFlip(before?.[0], now[0]) ? 'changed' : 'steady';
}
