import type { JSX } from 'preact';
import { ADVERSARIAL, formatEffect, shareOf } from '../../../../server/src/display';
import type { VariableEffect } from '../../../../server/src/protocol';
import { send } from './host';
import { Bar } from './parts';

const MOST_SHOWN = 12;

export function Variables({ effects }: { effects: VariableEffect[] | null }): JSX.Element {
  if (!effects) return <p class="note">Measuring…</p>;
  if (effects.length === 0) return <p class="note">This function has no locals or parameters.</p>;
  const share = shareOf(effects);
  const rest = effects.length - MOST_SHOWN;
  return (
    <>
      <ol class="variables">
        {effects.slice(0, MOST_SHOWN).map((variable) => (
          <li>
            <button
              class="row"
              title={variable.refusal ?? 'Show it in the editor'}
              onClick={() => send({ type: 'reveal', range: variable.occurrences[0]! })}
            >
              <code>
                {variable.adversarial && (
                  <abbr class="flag" title={`This name looks adversarial: ${ADVERSARIAL}`}>
                    ⚠{' '}
                  </abbr>
                )}
                {variable.name}
              </code>
              <Bar share={share(variable)} />
              <span class="number">{variable.effect === undefined ? '–' : formatEffect(variable.effect)}</span>
            </button>
          </li>
        ))}
      </ol>
      <p class="note">
        How far the top answer's probability falls without each name.{rest > 0 && ` ${rest} more matter less.`}
      </p>
    </>
  );
}
