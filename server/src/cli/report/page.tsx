import type { VNode } from 'preact';
import { renderToString } from 'preact-render-to-string';
import { isRestructuring } from '../../engine/attacks/candidates';
import type { TokenStatistics } from '../../engine/attacks/vocabulary';
import { RANDOM_TARGET } from '../attack/recipes';
import type { Summary } from '../attack/summary';
import { counted, percent } from '../terminal';
import { Examples } from './examples';
import type { Excerpt } from './excerpt';
import { Results } from './results';
import { PAGE_STYLE } from './style';
import { tokenPlots } from './token-plots';

interface Report {
  summary: Summary;
  excerpts: Excerpt[];
  /** The attacked model's. */
  tokens: TokenStatistics;
  /** What the attack made names of, best first. */
  words: readonly string[];
}

/** The page quotes code and names from anywhere. The renderer escapes them, and this would stop whatever got past it. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'";

/** One page that needs no other file, no network and no script. */
export function renderReport({ summary, excerpts, tokens, words }: Report): string {
  const { model, input, method, edits, target } = summary;
  const title = `${method === 'random' ? 'Random names' : 'STRATA'} against ${model.name}`;
  const usesWords =
    !edits.every(isRestructuring) && (model.task !== 'names' || [undefined, RANDOM_TARGET].includes(target));
  const plots = tokenPlots(tokens, model.name, usesWords ? words : []);
  const page = (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content={POLICY} />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{`${title} · Misnomer`}</title>
        <style dangerouslySetInnerHTML={{ __html: PAGE_STYLE }} />
      </head>
      <body>
        <main>
          <header>
            <h1>{title}</h1>
            <p class="soft">{input.path}</p>
            <p class="lead">{headline(summary)}</p>
          </header>
          {summary.attempted > 0 && [
            <Results summary={summary} />,
            <p class="soft">
              <small>
                {meaningOfSuccess(summary)} Ranges are 95% intervals.{' '}
                {summary.control && '“Any word” is the control: the same edits, with names from the whole vocabulary.'}
              </small>
            </p>,
          ]}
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
        </main>
      </body>
    </html>
  );
  return `<!doctype html>\n${renderToString(page)}\n`;
}

function headline({ attempted, succeeded, successRate, control }: Summary): string {
  if (attempted === 0) return 'No function could be attacked. The reasons are below.';
  const attack = `The attack succeeded on ${succeeded.toLocaleString('en')} of ${counted(attempted, 'function')} (${percent(successRate)}).`;
  return control ? `${attack} Names of any word succeeded on ${percent(control.successRate)}.` : attack;
}

function meaningOfSuccess({ model, target }: Summary): string {
  if (model.task !== 'names') return `Success: the label ${target === undefined ? 'changes' : 'becomes the target'}.`;
  return target === undefined
    ? 'Success: the predicted name changes, and comes no closer to the real one.'
    : 'Success: the predicted name holds the target.';
}

function Counts({ summary }: { summary: Summary }): VNode {
  const { succeeded, succeededTruncated, failed, skippedByReason, unreadable } = summary;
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
      {succeededTruncated > 0 && (
        <p class="soft">
          <small>
            In {succeededTruncated.toLocaleString('en')} of the successes the function runs past the model's window, so
            an edit can also work by pushing code out of sight.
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
    Queries: `${meanQueries?.toFixed(1) ?? 0} on average, of at most ${budget ?? edits.length}`,
    Limit: limit && `the first ${counted(limit, 'function')}`,
    Seed: String(seed),
    Hashes: `model ${model.hash.slice(0, 12)}, input ${input.hash.slice(0, 12)}`,
    Misnomer: version,
  };
  return (
    <div class="card">
      <h3>Settings</h3>
      <dl>{Object.entries(rows).map(([term, value]) => value && [<dt>{term}</dt>, <dd>{value}</dd>])}</dl>
    </div>
  );
}
