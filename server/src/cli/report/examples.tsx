import type { VNode } from 'preact';
import type { Said } from '../../datasets/attack-results';
import type { Summary } from '../attack/summary';
import { counted } from '../terminal';
import type { Excerpt, Piece } from './excerpt';

const WINDOW_NOTES = {
  unseen: 'the edit is unseen',
  'pushed-out': 'it works only by pushing code out of the window',
};

/** Diffs that open and filter with no script: `details` and radio buttons work by keyboard as they are. */
export function Examples({ summary, excerpts }: { summary: Summary; excerpts: Excerpt[] }): VNode {
  const shown = (status: Excerpt['status']): number => excerpts.filter((excerpt) => excerpt.status === status).length;
  const filters = [
    ['all', `All (${excerpts.length})`],
    ['succeeded', `Succeeded (${shown('succeeded')})`],
    ['failed', `Failed (${shown('failed')})`],
  ];
  return (
    <section>
      <h2>Examples</h2>
      {excerpts.length < summary.attempted && (
        <p class="soft">
          Successes and failures are each drawn at random. All {counted(summary.attempted, 'attempt')} are in{' '}
          <code>results.jsonl</code>.
        </p>
      )}
      <fieldset aria-label="Show">
        {filters.map(([id, text]) => (
          <label>
            <input type="radio" name="show" id={id} checked={id === 'all'} />
            {text}
          </label>
        ))}
      </fieldset>
      <div class="card examples">
        {excerpts.map((excerpt, index) => (
          <Example excerpt={excerpt} open={index === 0} />
        ))}
      </div>
    </section>
  );
}

function Example({ excerpt, open }: { excerpt: Excerpt; open: boolean }): VNode {
  const { id, name, status, place, description, before, after, control, window, pieces } = excerpt;
  return (
    <details class={status} open={open}>
      <summary>
        <span class="status">{status}</span>
        <code>{name ?? `row ${id}`}</code>
        <span>
          <Answer said={before} /> →{' '}
          <span class="after">
            <Answer said={after} />
          </span>
        </span>
      </summary>
      <div class="body">
        <dl>
          <dt>Where</dt>
          <dd>{place}</dd>
          <dt>Edit</dt>
          <dd>{description}</dd>
          {control?.description && [
            <dt>Any word</dt>,
            <dd>
              {control.description} → <Answer said={control.after} />
            </dd>,
          ]}
          {after.margin !== undefined && [<dt>Margin</dt>, <dd>{after.margin.toFixed(2)}</dd>]}
          {after.truncated && [
            <dt>Window</dt>,
            <dd>The model doesn't see all of this text{window && `: ${WINDOW_NOTES[window]}`}.</dd>,
          ]}
        </dl>
        <pre>{pieces.map(marked)}</pre>
      </div>
    </details>
  );
}

function Answer({ said }: { said: Said }): VNode {
  return (
    <>
      <code>{said.label || '(no name)'}</code> <small>{said.score.toFixed(2)}</small>
    </>
  );
}

function marked({ change, text }: Piece): VNode | string {
  if (change === 'removed') return <del>{text}</del>;
  if (change === 'added') return <ins>{text}</ins>;
  return change === 'gap' ? <span class="gap">{text}</span> : text;
}
