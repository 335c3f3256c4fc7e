import type { ComponentChildren, JSX } from 'preact';
import { formatProbability } from '../../../../server/src/display';
import type { ModelSummary, Score } from '../../../../server/src/protocol';

export function Section({ title, children }: { title: string; children: ComponentChildren }): JSX.Element {
  return (
    <details class="section" open>
      <summary>
        <h2>{title}</h2>
      </summary>
      {children}
    </details>
  );
}

export function Empty(props: { title: string; text?: string; children?: ComponentChildren }): JSX.Element {
  return (
    <div class="empty">
      <h2>{props.title}</h2>
      {props.text && <p>{props.text}</p>}
      {props.children}
    </div>
  );
}

/** The number beside it says the same, so screen readers skip it. */
export function Bar({ share }: { share: number }): JSX.Element {
  return (
    <span class="bar" aria-hidden="true">
      <span style={{ width: `${100 * share}%` }} />
    </span>
  );
}

export function Scores({ title, tone, scores }: { title: string; tone: string; scores: Score[] }): JSX.Element {
  return (
    <div class={`scores ${tone}`}>
      <h3>{title}</h3>
      <ol aria-label={title}>
        {scores.map(({ label, probability }) => (
          <li>
            <Name text={label || '(no name)'} /> <span class="number">{formatProbability(probability)}</span>
            <Bar share={probability} />
          </li>
        ))}
      </ol>
    </div>
  );
}

export function ModelName({ name, role }: { name: string; role: ModelSummary['role'] }): JSX.Element {
  return (
    <h3 class="model">
      {role && <b class={role === 'trojaned' ? 'flag' : ''}>{role === 'trojaned' ? 'Trojaned' : 'Clean'}</b>} {name}
    </h3>
  );
}

/** Where it has to wrap, it does so between its words. */
export function Name({ text }: { text: string }): JSX.Element {
  return <code>{text.split(/(?<=\p{Ll})(?=\p{Lu})|(?<=_)/u).flatMap((word) => [word, <wbr />])}</code>;
}
