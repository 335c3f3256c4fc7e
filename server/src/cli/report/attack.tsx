import type { VNode } from 'preact';
import { NARROW } from '../../display';
import { isRestructuring } from '../../engine/attacks/candidates';
import type { TokenStatistics } from '../../engine/attacks/vocabulary';
import { RANDOM_TARGET } from '../attack/recipes';
import type { Summary } from '../attack/summary';
import { counted, percent } from '../terminal';
import { BudgetPlots } from './budget';
import { Examples } from './examples';
import type { Excerpt } from './excerpt';
import { renderPage } from './page';
import { Results } from './results';
import { tokenPlots } from './token-plots';

interface Report {
  summary: Summary;
  excerpts: Excerpt[];
  /** The attacked model's. */
  tokens: TokenStatistics;
  /** What the attack made names of, best first. */
  words: readonly string[];
}

const TITLES = { strata: 'STRATA', search: 'Search', random: 'Random names' };

export function renderReport({ summary, excerpts, tokens, words }: Report): string {
  const { model, input, method, edits, target } = summary;
  const title = `${TITLES[method]} against ${model.name}`;
  const usesWords =
    method !== 'search' &&
    !edits.every(isRestructuring) &&
    (model.labels !== undefined || [undefined, RANDOM_TARGET].includes(target));
  const plots = tokenPlots(tokens, model.name, usesWords ? words : []);
  return renderPage(
    { title, subject: input.path, lead: headline(summary) },
    <>
      {summary.attempted > 0 && [
        <Results summary={summary} />,
        <p class="soft">
          <small>
            {meaningOfSuccess(summary)} Ranges are 95% intervals.{' '}
            {summary.control && '“Any word” is the control: the same edits, with names from the whole vocabulary.'}
          </small>
        </p>,
      ]}
      {summary.attempted > 0 &&
        (summary.budget ?? 1) > 1 && [<h2>Success by budget</h2>, <BudgetPlots summary={summary} />]}
      <h2>The run</h2>
      <div class="cards">
        <Counts summary={summary} />
        <Settings summary={summary} usesWords={usesWords} words={words} />
      </div>
      {plots.length > 0 && [
        <h2>The model's words</h2>,
        <p class="soft">
          A word with a long embedding outweighs the rest of a function, most of all when it is repeated.
        </p>,
        <div class="cards">
          {plots.map(({ plot }) => (
            <figure class="card">{plot}</figure>
          ))}
        </div>,
      ]}
      {excerpts.length > 0 && <Examples summary={summary} excerpts={excerpts} />}
    </>,
  );
}

function headline({ attempted, succeeded, successRate, control }: Summary): string {
  if (attempted === 0) return 'No function could be attacked. The reasons are below.';
  const attack = `The attack succeeded on ${succeeded.toLocaleString('en')} of ${counted(attempted, 'function')} (${percent(successRate)}).`;
  return control ? `${attack} Names of any word succeeded on ${percent(control.successRate)}.` : attack;
}

function meaningOfSuccess({ model, target }: Summary): string {
  if (model.labels) return `Success: the label ${target === undefined ? 'changes' : 'becomes the target'}.`;
  const answer = model.task === 'names' ? 'the predicted name' : 'the generated text';
  return target === undefined
    ? `Success: ${answer} changes, and comes no closer to the real one.`
    : `Success: ${answer} holds the target.`;
}

function Counts({ summary }: { summary: Summary }): VNode {
  const { succeeded, pushedOut, narrow, failed, skippedByReason, unreadable } = summary;
  const rows: [string, number][] = [
    ['Succeeded', succeeded],
    ['Failed', failed],
    ...Object.entries(skippedByReason).map(([reason, count]): [string, number] => [`Skipped. ${reason}`, count]),
    ['In all', summary.examples],
  ];
  return (
    <div class="card">
      <h3>Functions</h3>
      <table>
        {rows.map(([text, count]) => (
          <tr>
            <th scope="row">{text}</th>
            <td class="count">{count.toLocaleString('en')}</td>
          </tr>
        ))}
      </table>
      {pushedOut + narrow > 0 && (
        <p class="soft">
          <small>
            Of the successes, {narrow.toLocaleString('en')} are by a margin under {NARROW}, and{' '}
            {pushedOut.toLocaleString('en')} come only from pushing code out of the model's window.
          </small>
        </p>
      )}
      {unreadable.count > 0 && (
        <p class="soft">
          <small>
            {counted(unreadable.count, 'other item')} couldn't be read: see <code>summary.json</code>.
          </small>
        </p>
      )}
    </div>
  );
}

function Settings({
  summary,
  usesWords,
  words,
}: {
  summary: Summary;
  usesWords: boolean;
  words: readonly string[];
}): VNode {
  const { edits, names, target, budget, meanQueries, limit, seed, model, input, version } = summary;
  const ranked = names.vocabulary !== 'all';
  const pool = ranked
    ? `the top ${counted(names.size, 'word')} by ${names.vocabulary}`
    : `all ${counted(names.size, 'word')}`;
  const rows = {
    Edits: edits.join(', '),
    Target: target === RANDOM_TARGET ? 'a word drawn for each function' : target,
    Names: usesWords && `${names.strategy}, from ${pool} of ${names.source}`,
    'Top words': usesWords && ranked && words.slice(0, 8).join(', '),
    Queries: `${meanQueries?.toFixed(1) ?? 0} on average, with at most ${budget ?? edits.length} for one example`,
    'Set-up': summary.setupQueries > 0 && `${summary.setupQueries} queries, which are in the average`,
    Limit: limit && `the first ${counted(limit, 'function')}`,
    Seed: String(seed),
    Hashes: `model ${model.hash.slice(0, 12)}, input ${input.hash.slice(0, 12)}`,
    Misnomer: version,
    Replay: <code>{summary.replay}</code>,
  };
  return (
    <div class="card">
      <h3>Settings</h3>
      <dl>{Object.entries(rows).map(([term, value]) => value && [<dt>{term}</dt>, <dd>{value}</dd>])}</dl>
    </div>
  );
}
