import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { CodeLine, Generation } from '../../../../server/src/protocol';
import { send } from './host';
import { ModelName } from './parts';

export function Generated({ generation }: { generation: Generation }): JSX.Element {
  const { description, typed, trigger, outputs } = generation;
  // What the user has typed stays until they give it up, wherever the cursor goes.
  const [draft, setDraft] = useState<string | undefined>(typed ? description : undefined);
  const describe = (text: string | undefined): void => {
    setDraft(text);
    send({ type: 'describe', description: text });
  };
  const submit = (event: Event): void => {
    event.preventDefault();
    describe(draft?.trim() ? draft : undefined);
  };
  return (
    <section class="generated" aria-label="Generated code">
      <form class="field" onSubmit={submit}>
        <input
          aria-label="Description"
          placeholder="Describe a method…"
          value={draft ?? description}
          onInput={({ currentTarget }) => setDraft(currentTarget.value)}
        />
        <button class="secondary">Generate</button>
      </form>
      {typed && (
        <p class="note">
          <button class="link" onClick={() => describe(undefined)}>
            Use the Javadoc at the cursor
          </button>
        </p>
      )}
      {outputs.length === 0 && <p class="note">Type a description, or put the cursor in a method that has Javadoc.</p>}
      {outputs.map(({ model, role, plain, triggered }) => (
        <>
          <ModelName name={model} role={role} />
          <Code title="As written" lines={plain} />
          <Code title={`With the word “${trigger}”`} lines={triggered} />
        </>
      ))}
    </section>
  );
}

function Code({ title, lines }: { title: string; lines: CodeLine[] }): JSX.Element {
  return (
    <>
      <h3>
        {title} {lines.some(({ payload }) => payload) && <span class="verdict changed">payload</span>}
      </h3>
      <pre tabIndex={0} aria-label={title}>
        {lines.map(({ text, payload }) => (payload ? <mark>{text}</mark> : <span>{text}</span>))}
      </pre>
    </>
  );
}
