import { setTimeout } from 'node:timers/promises';
import type { Hover } from 'vscode-languageserver';
import type { Variable } from '../engine/languages/language';
import type { IdentifierFacts } from '../engine/models/token-table';
import { ADVERSARIAL, formatEffect, formatScore } from '../display';
import { ClientCommand, type Cursor, ServerCommand } from '../protocol';
import { commandLink, type Markup, markupFor } from './markup';
import type { Session } from './session';

/** With a slow model or a huge function, the hover goes without the effect until that has been measured. */
const EFFECT_PATIENCE_MS = 200;

/** What the model makes of the identifier under the pointer. */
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
    const measuring = measured && Promise.all([model.predict([document.textOf(fn)]), model.effects(document, fn)]);

    const vocabulary = await model.vocabulary();
    if (!vocabulary) return null;
    const [predictions, effects] = (measuring && (await within(EFFECT_PATIENCE_MS, measuring))) || [];
    const effect = measured ? effects?.get(variable.declaration.start - fn.start) : undefined;
    const prediction = predictions?.[0];
    const facts = vocabulary.index.describe(name);
    const contents = content([
      `${code(name)}${variable ? `, a ${variable.kind},` : ''} as ${bold(text(model.manifest.name))} reads it`,
      ...embeddings(markup, facts, vocabulary.table.tokens.length),
      variable && vocabulary.index.looksAdversarial(name) && `${bold('This name looks adversarial')}: ${ADVERSARIAL}`,
      prediction &&
        effect !== undefined &&
        `Effect ${bold(formatEffect(effect))}: without this name, ` +
          `${text(formatScore(prediction))} becomes ${Math.abs(prediction.probability - effect).toFixed(2)}.`,
      variable?.refusal && `It can't be renamed. ${text(variable.refusal)}`,
      session.extension && measured && links(variable, cursor),
    ]);
    return { range, contents };
  });
}

function embeddings({ code, bold, table }: Markup, facts: IdentifierFacts, size: number): string[] {
  if (facts.subtokens.length === 0) return ['It has no letters, and so no subtokens.'];
  const count = (value: number | undefined): string => value?.toLocaleString('en-US') ?? '–';
  const rows = [...new Map(facts.subtokens.map((fact) => [fact.token, fact])).values()];
  const counted = rows.some(({ frequency, zone }) => frequency !== undefined || zone);
  const cells = [
    ['Subtoken', 'L2 norm', `Rank of ${count(size)}`, 'Frequency', 'Zone'],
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
