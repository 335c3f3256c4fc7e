import type { JSX, TargetedSubmitEvent } from 'preact';
import type { CodeLine, Generation } from '../../../../server/src/protocol';
import { send } from './host';

export function Generated({ generation: { description, trigger, outputs } }: { generation: Generation }): JSX.Element {
  const submit = (event: TargetedSubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    send({ type: 'describe', description: new FormData(event.currentTarget).get('description') as string });
  };
  return (
    <section class="generated" aria-label="Generated code">
      <form class="field" onSubmit={submit}>
        <input
          key={description}
          name="description"
          aria-label="Description"
          placeholder="Describe a method…"
          defaultValue={description}
        />
        <button class="secondary">Generate</button>
      </form>
      {outputs.length === 0 && <p class="note">Type a description, or put the cursor in a method that has Javadoc.</p>}
      {outputs.map(({ model, plain, triggered }) => (
        <>
          <h2>{model}</h2>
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
