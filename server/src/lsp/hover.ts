import { setTimeout } from 'node:timers/promises';
import type { Hover } from 'vscode-languageserver';
import type { Variable } from '../engine/languages/language';
import type { IdentifierFacts } from '../engine/models/token-table';
import { ADVERSARIAL, formatLabel, formatProbability } from '../display';
import { ClientCommand, type Cursor, type Score, ServerCommand } from '../protocol';
import { commandLink, type Markup, markupFor } from './markup';
import type { Session } from './session';

/** With a slow model or a huge function, the hover goes without the effect until that has been measured. */
const EFFECT_PATIENCE_MS = 200;

/** An effect that is smaller than this would not show in two decimals. */
const SLIGHT = 0.005;

const NORMS = 'Words with larger norms tend to sway the model more.';
const GOLDILOCKS = 'Goldilocks words are neither rare nor very frequent, and get the largest.';

/** What the name under the pointer does to the prediction, and how the model reads it. */
export function registerHover(session: Session): void {
  const markup = markupFor(session.capabilities.textDocument?.hover?.contentFormat);
  const { text, code, bold, content } = markup;

  session.connection.onHover(async ({ textDocument, position }): Promise<Hover | null> => {
    const document = session.document(textDocument);
    const span = document?.file?.identifierAt(document.text.offsetAt(position));
    const model = document && span && session.models.selected(document.language.id);
    if (!document || !span || !model) return null;

    const name = document.textOf(span);
    const range = document.rangeOf(span);
    const cursor = { uri: textDocument.uri, version: document.text.version, position: range.start };
    const { fn, variable } = document.variableAt(position) ?? {};
    const measured = variable && fn?.kind === 'function' && !model.whyIdle && { variable, fn };
    const measuring =
      measured && Promise.all([model.predict([model.questionOf(document.textOf(fn))]), model.effects(document, fn)]);

    const vocabulary = await model.vocabulary();
    if (!vocabulary) return null;
    const [predictions, effects] = (measuring && (await within(EFFECT_PATIENCE_MS, measuring))) || [];
    const effect = measured ? effects?.get(variable.declaration.start - fn.start) : undefined;
    const prediction = predictions?.[0];
    const facts = vocabulary.index.describe(name);
    const contents = content([
      prediction && effect !== undefined && influence(markup, name, prediction, effect),
      variable && vocabulary.index.looksAdversarial(name) && `${bold('This name looks adversarial')}: ${ADVERSARIAL}`,
      variable?.refusal && `It can't be renamed. ${text(variable.refusal)}`,
      `How ${text(model.manifest.name)} reads ${code(name)}:`,
      ...embeddings(markup, facts, vocabulary.table.tokens.length),
      session.extension && measured && links(variable, cursor),
    ]);
    return { range, contents };
  });
}

function influence({ text, code, bold }: Markup, name: string, { label, probability }: Score, effect: number): string {
  const [answer, now, without] = [
    formatLabel(label),
    formatProbability(probability),
    formatProbability(probability - effect),
  ].map(text);
  if (Math.abs(effect) < SLIGHT || now === without) {
    return `The name ${code(name)} hardly matters: without it, the answer ${bold(answer!)} stays at ${now}.`;
  }
  const moves = effect > 0 ? 'falls' : 'rises';
  return `Without the name ${code(name)}, the answer ${bold(answer!)} ${moves} from ${now} to ${bold(without!)}.`;
}

function embeddings({ code, bold, table }: Markup, facts: IdentifierFacts, size: number): string[] {
  if (facts.subtokens.length === 0) return ['It has no letters, and so no words.'];
  const count = (value: number | undefined): string => value?.toLocaleString('en-US') ?? '–';
  const rows = [...new Map(facts.subtokens.map((fact) => [fact.token, fact])).values()];
  const counted = rows.some(({ frequency, zone }) => frequency !== undefined || zone);
  const cells = [
    ['Word', 'L2 norm', `Rank of ${count(size)}`, 'Frequency', 'Zone'],
    ...rows.map(({ token, norm, rank, frequency, zone }) => [
      code(token),
      norm.toFixed(2),
      count(rank),
      count(frequency),
      zone === 'goldilocks' ? bold('Goldilocks') : (zone ?? '–'),
    ]),
  ];
  return [
    table(counted ? cells : cells.map((row) => row.slice(0, 3))),
    ...(facts.norm === undefined ? [] : [`Norm of the summed identifier: ${bold(facts.norm.toFixed(2))}`]),
    NORMS,
    ...(counted ? [GOLDILOCKS] : []),
  ];
}

function links(variable: Variable, cursor: Cursor): string | undefined {
  if (variable.refusal) return undefined;
  return [
    commandLink('Attack this name', ClientCommand.attackHere, cursor),
    commandLink('Make the model predict…', ServerCommand.makePredict, cursor),
  ].join(' · ');
}

async function within<T>(milliseconds: number, promise: Promise<T>): Promise<T | undefined> {
  const timer = new AbortController();
  try {
    return await Promise.race([promise, setTimeout(milliseconds, undefined, { signal: timer.signal })]);
  } finally {
    timer.abort();
  }
}
