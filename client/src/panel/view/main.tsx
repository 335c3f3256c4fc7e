import { type JSX, render } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import '../../../../media/panel.css';
import '../../../../media/predictions.css';
import '../../../../media/findings.css';
import type { PanelState } from '../../../../server/src/protocol';
import { Empty, Section } from './parts';
import { Audit } from './audit';
import { Generated } from './generated';
import { send } from './host';
import { Comparison, ModelPicker } from './models';
import { Plot } from './plot';
import { Predictions } from './predictions';
import { Reasons } from './reasons';
import { Suggestions } from './suggestions';
import { Variables } from './variables';

function App(): JSX.Element {
  const [state, setState] = useState<Partial<PanelState>>({});
  useEffect(() => {
    addEventListener('message', ({ data }: MessageEvent<Partial<PanelState>>) =>
      setState((known) => ({ ...known, ...data })),
    );
    send({ type: 'ready' });
  }, []);

  const { enabled, models, report, effects = null, cloud, search, generation, auditing = false } = state;
  if (enabled === undefined) return <Empty title="Starting…" />;
  if (!enabled) {
    return (
      <Empty title="Misnomer is hidden" text="It shows nothing in your editors, and runs no model.">
        <button onClick={() => send({ type: 'command', command: 'toggle' })}>Show Everything</button>
      </Empty>
    );
  }
  if (!models) {
    return (
      <Empty
        title="Open a Java, C or Python file"
        text="See what a neural model makes of each function, and how little it takes to change its mind."
      >
        <button onClick={() => send({ type: 'command', command: 'openExamples' })}>Open the Examples</button>
      </Empty>
    );
  }
  const [reading] = report?.readings ?? [];
  const { labels, task } = models.available.find(({ id }) => id === models.selected) ?? {};
  const waitsForCursor = !models.problem && !report && task !== 'generate' && (task !== 'clone' || models.partner);
  return (
    <main>
      <ModelPicker models={models} />
      {waitsForCursor && (
        <Empty title="Put the cursor in a function" text="Its predictions, variables and weak spots appear here." />
      )}
      {generation && <Generated generation={generation} />}
      {report && reading && reading.now.length > 0 && (
        <>
          <Predictions report={report} reading={reading} />
          <Section title="Side by side">
            <Comparison models={models} readings={report.readings} />
          </Section>
          <Section title="Suggestions">{search && <Suggestions search={search} labels={labels} />}</Section>
          <Section title="Why this prediction?">
            <Reasons report={report} answer={reading.now[0]!} />
          </Section>
          <Section title="Variables by effect">
            <Variables effects={effects} />
          </Section>
          <Section title="Frequency and norm">
            <Plot cloud={cloud} tokens={report.tokens} />
          </Section>
        </>
      )}
      {!models.problem && (
        <Section title="Backdoor audit">
          <Audit audit={models.audit} running={auditing} />
        </Section>
      )}
    </main>
  );
}

// The second click of a double click would land on whatever the first one has put under the pointer.
addEventListener(
  'click',
  (event) => {
    if (event.detail < 2 || !(event.target as Element).closest('button')) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

render(<App />, document.body);
