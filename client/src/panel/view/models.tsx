import type { JSX } from 'preact';
import type { ModelChoice, Reading } from '../../../../server/src/protocol';
import { send } from './host';
import { ModelName, Scores } from './parts';
import { toneOf, Verdict } from './predictions';

export function ModelPicker({ models }: { models: ModelChoice }): JSX.Element {
  const { available, selected, problem } = models;
  const model = available.find(({ id }) => id === selected);
  const options = model ? available : [{ id: selected, name: selected }, ...available];
  return (
    <header>
      <Picker label="Model" setting="model" value={selected} options={options} />
      {problem ? (
        <p class="problem" role="alert">
          {problem}{' '}
          <button class="link" onClick={() => send({ type: 'command', command: 'pickModel' })}>
            Pick or remove a model…
          </button>
        </p>
      ) : (
        <p class="note">{[model?.description, ...(model?.caveats ?? [])].join(' ')}</p>
      )}
      {model?.task === 'clone' && (
        <p class="partner">
          {models.partner ? (
            <>
              Each method is compared with <code>{models.partner}</code>.{' '}
            </>
          ) : (
            'It compares two methods. '
          )}
          <button class="link" onClick={() => send({ type: 'command', command: 'pickPartner' })}>
            {models.partner ? 'Change…' : 'Pick the other one…'}
          </button>
        </p>
      )}
    </header>
  );
}

export function Comparison({ models, readings }: { models: ModelChoice; readings: Reading[] }): JSX.Element {
  const task = models.available.find(({ id }) => id === models.selected)?.task;
  const others = models.available.filter((model) => model.id !== models.selected && model.task === task);
  if (others.length === 0) {
    return (
      <p class="note">
        <button class="link" onClick={() => send({ type: 'command', command: 'addModel' })}>
          Add a second model
        </button>{' '}
        to compare with.
      </p>
    );
  }
  const hasTrojan = readings.some(({ role }) => role === 'trojaned');
  const options = [{ id: 'none', name: 'No second model' }, ...others];
  return (
    <>
      <Picker label="Against" setting="compareWith" value={models.compared ?? 'none'} options={options} />
      {readings.length > 1 && (
        <div class="columns comparison">
          {readings.map((reading) => (
            <div>
              <ModelName name={reading.model} role={hasTrojan ? reading.role : undefined} />
              {reading.problem && <p class="problem">{reading.problem}</p>}
              {reading.before && <Scores title="Before" tone="before" scores={reading.before.slice(0, 1)} />}
              <Scores
                title={reading.before ? 'After' : 'Now'}
                tone={toneOf(reading)}
                scores={reading.now.slice(0, 1)}
              />
              {reading.before && <Verdict reading={reading} brief />}
            </div>
          ))}
        </div>
      )}
    </>
  );
}

function Picker(props: {
  label: string;
  setting: 'model' | 'compareWith';
  value: string;
  options: { id: string; name: string }[];
}): JSX.Element {
  const { label, setting, value, options } = props;
  return (
    <label class="field">
      {label}
      <select
        value={value}
        onChange={({ currentTarget }) => send({ type: 'select', setting, id: currentTarget.value })}
      >
        {options.map(({ id, name }) => (
          <option key={id} value={id}>
            {id !== name && options.some((other) => other.name === name && other.id !== id) ? `${name} (${id})` : name}
          </option>
        ))}
      </select>
    </label>
  );
}
