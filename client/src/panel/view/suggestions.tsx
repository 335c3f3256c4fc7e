import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { FLIP, formatLabel, formatProbability } from '../../../../server/src/display';
import type { PanelState, Suggestion } from '../../../../server/src/protocol';
import { send } from './host';
import { Name } from './parts';

const SHOWN_AT_FIRST = 3;

export function Suggestions({ search, labels }: { search: PanelState['search']; labels?: string[] }): JSX.Element {
  const [typed, setTyped] = useState('');
  const [all, setAll] = useState(false);
  const { running, suggestions, notice, target } = search;
  const submit = (event: Event): void => {
    event.preventDefault();
    send({ type: 'search', target: typed.trim() || undefined });
  };
  const hidden = suggestions.length - SHOWN_AT_FIRST;
  return (
    <>
      <form class="field" onSubmit={submit}>
        <input
          aria-label="Make the model predict"
          placeholder="Make the model predict…"
          list="labels"
          spellcheck={false}
          value={typed}
          onInput={({ currentTarget }) => setTyped(currentTarget.value)}
        />
        <datalist id="labels">
          {labels?.map((label) => (
            <option value={label} />
          ))}
        </datalist>
        <button class="secondary">Search</button>
      </form>
      <ol class="suggestions" aria-busy={running}>
        {(all ? suggestions : suggestions.slice(0, SHOWN_AT_FIRST)).map((suggestion, at) => (
          <Item key={`${at} ${suggestion.summary}`} suggestion={suggestion} />
        ))}
      </ol>
      <p class={running ? 'note searching' : 'note'} role="status">
        {running ? (
          <>
            {target ? `Searching for ${target}… ` : 'Searching… '}
            <button class="link" onClick={() => send({ type: 'stop' })}>
              Stop
            </button>
          </>
        ) : (
          <>
            {notice ?? (suggestions.length === 0 && 'No safe edit was found for this function.')}{' '}
            {hidden > 0 && (
              <button class="link" onClick={() => setAll(!all)}>
                {all ? 'Show fewer' : `Show ${hidden} more`}
              </button>
            )}
          </>
        )}
      </p>
    </>
  );
}

function Item({ suggestion }: { suggestion: Suggestion }): JSX.Element {
  const { summary, prediction, notes, succeeds, change, diff } = suggestion;
  const indentation = Math.min(
    ...diff.flatMap(({ removed, added }) => [...removed, ...added]).map((line) => /\S/.exec(line)?.index ?? Infinity),
  );
  return (
    <li>
      <details>
        <summary>
          <span class="what">{summary}</span>
          <span class={succeeds ? 'outcome changed' : 'outcome'}>
            <span>{succeeds ? FLIP : '→'}</span> <Name text={formatLabel(prediction.label)} />{' '}
            <span class="number">{formatProbability(prediction.probability)}</span>
          </span>
          {notes.length > 0 && <span class="caveat">{notes.join(' · ')}</span>}
        </summary>
        <pre class="diff" tabIndex={0} aria-label="Changed lines">
          {diff.map(({ removed, added }) => (
            <div>
              {removed.map((line) => (
                <del>- {line.slice(indentation)}</del>
              ))}
              {added.map((line) => (
                <ins>+ {line.slice(indentation)}</ins>
              ))}
            </div>
          ))}
        </pre>
      </details>
      <button
        class={succeeds ? '' : 'secondary'}
        aria-label={`Apply: ${summary}`}
        onClick={() => send({ type: 'apply', change })}
      >
        Apply
      </button>
    </li>
  );
}
