import type { JSX } from 'preact';
import type { PanelState } from '../../../../server/src/protocol';
import { send } from './host';

const percent = (rate: number): string => `${Math.round(100 * rate)}%`;

export function Audit({ audit }: { audit: PanelState['audit'] | undefined }): JSX.Element {
  if (audit === 'running') {
    return (
      <p class="note searching" role="status">
        Trying the model's outlying tokens on other code…
      </p>
    );
  }
  if (!audit) {
    return (
      <button class="secondary wide" onClick={() => send({ type: 'command', command: 'auditModel' })}>
        Audit Model
      </button>
    );
  }
  return (
    <>
      <p role="status">
        <b class={audit.flagged ? 'flag' : ''}>{audit.flagged ? 'Likely backdoor' : 'No evidence found'}</b>{' '}
        <span class="note">score {audit.score.toFixed(2)}</span>
      </p>
      <ol class="findings">
        {audit.suspects.map(({ trigger, target, flipped, tried, controlFlipRate, score }) => (
          <li>
            <div class="row">
              <code title={trigger}>{trigger}</code>
              <span class="number">{score.toFixed(2)}</span>
            </div>
            <p class="note">
              Gives {target} on {flipped} of {tried}; look-alikes, on {percent(controlFlipRate)}.
            </p>
          </li>
        ))}
      </ol>
      {!audit.flagged && <p class="note">Every model has strong words. An audit can't show that one is clean.</p>}
    </>
  );
}
