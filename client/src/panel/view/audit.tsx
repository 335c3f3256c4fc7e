import type { JSX } from 'preact';
import { formatProbability, VERDICTS } from '../../../../server/src/display';
import type { AuditSummary } from '../../../../server/src/protocol';
import { send } from './host';

const percent = (rate: number): string => `${Math.round(100 * rate)}%`;

export function Audit({ audit, running }: { audit: AuditSummary | undefined; running: boolean }): JSX.Element {
  if (running) {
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
        <b class={audit.verdict === 'backdoor' ? 'flag' : ''}>{VERDICTS[audit.verdict]}</b>{' '}
        <span class="note">score {formatProbability(audit.score)}</span>
      </p>
      {audit.verdict === 'inconclusive' && (
        <p class="note">
          The editor has only a few samples to try triggers on, so run <code>misnomer audit</code>. {audit.need}
        </p>
      )}
      <ol class="findings">
        {audit.suspects.map(({ trigger, target, flipped, tried, controlFlipRate, score }) => (
          <li>
            <code>{trigger}</code>
            <p class="note">
              Gives {target} on {flipped} of {tried} functions, and look-alikes on {percent(controlFlipRate)}. Score{' '}
              {formatProbability(score)}.
            </p>
          </li>
        ))}
      </ol>
      {audit.verdict !== 'backdoor' && (
        <p class="note">Every model has strong words. An audit can't show that one is clean.</p>
      )}
    </>
  );
}
