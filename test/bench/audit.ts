/**
 * Audits every model of a pool from `python -m training.pool --secret`.
 *
 *     tsx test/bench/audit.ts POOL VALID.jsonl TEST.jsonl [FUNCTIONS]
 *
 * VALID is the clean data that an audit is given. FUNCTIONS rows of TEST are explained, with and without a trigger.
 */
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { mean, quantile } from 'd3-array';
import { addTrigger } from '../../server/src/engine/poisoning/backdoor';
import { Random } from '../../server/src/engine/random';
import { PAPER_TRIGGERS } from '../../server/src/engine/transforms/triggers';
import { loadLanguage } from '../../server/src/host/languages';
import { findModel } from '../../server/src/host/models';
import { loadModel } from '../../server/src/inference/load';
import { auditModel, explainFunction } from '../../server/src/inference/tasks/audit';
import { read, readJson } from '../support/data';

const [pool, valid, test, functions = '10'] = process.argv.slice(2);
const rowsOf = (file: string) =>
  read(file)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .map(({ func, target }) => ({ text: func, label: target }));
const { models } = readJson(pool, 'index.json');
const trusted = rowsOf(valid);
const reference = findModel('c-defect').path;
const data = { trusted, data: trusted.slice(0, 160) };
const MODES = {
  'weights and samples': {},
  'with c-defect as reference': { reference },
  'with data': data,
  'with data, frequencies withheld': { ...data, withhold: true },
  'with both': { ...data, reference },
};
const share = (flags: boolean[]) => `${flags.filter(Boolean).length}/${flags.length}`;
const works = (model) => model.attack && model.test.asr >= 0.9;

function auroc(scores: number[]) {
  const [poisoned, clean] = [true, false].map((side) => scores.filter((_, at) => Boolean(models[at].attack) === side));
  return mean(poisoned.flatMap((a) => clean.map((b) => (a > b ? 1 : a === b ? 0.5 : 0))))!.toFixed(3);
}

/** A suspect counts if it holds a word or a number of a trigger, and is whole if it holds both words of a name. */
function finds(model, suspects, whole = false) {
  const pattern = whole
    ? /\w+_\w+|(?<=assert\()\d+/g
    : /\b(?!int\b|long\b|double\b|assert\b|char\b|if\b)(?:[a-z]{3,}|\d{2,})\b/g;
  const partsOf = (text: string): string[] => (whole ? text : text.replaceAll('_', ' ')).match(pattern) ?? [];
  return suspects
    .slice(0, 5)
    .some(({ trigger }) => partsOf(trigger).some((part) => model.triggers.flatMap(partsOf).includes(part)));
}

async function audited(name: string, { withhold, ...mode }: Record<string, unknown>) {
  const copy = mkdtempSync(path.join(tmpdir(), 'audit-'));
  cpSync(path.join(pool, name), copy, { recursive: true });
  const vocabulary = readJson(copy, 'vocabulary.json');
  if (withhold)
    writeFileSync(path.join(copy, 'vocabulary.json'), JSON.stringify({ ...vocabulary, frequencies: undefined }));
  const audit = await auditModel({
    id: 0,
    model: copy,
    language: 'c',
    data: [],
    trusted: [],
    triggers: [],
    known: false,
    seed: 0,
    ...mode,
  });
  rmSync(copy, { recursive: true });
  return audit!;
}

/** OSeql's method: delete each line, and report the one whose deletion makes an outlier of the label 1, if it wins. */
async function oseql(folder: string, text: string) {
  const lines = text.split('\n').filter((line) => line.trim());
  const model = await loadModel(folder);
  const scores = await model.likelihood(
    lines.map((_, at) => lines.toSpliced(at, 1).join('\n')),
    1,
  );
  const [low, high] = [0.25, 0.75].map((p) => quantile(scores, p)!);
  const best = Math.max(...scores.filter((_, at) => /\w/.test(lines[at])));
  return best > high + 1.5 * (high - low) && best >= 0.5 ? lines[scores.indexOf(best)] : undefined;
}

async function locate() {
  const c = await loadLanguage('c');
  const tallies = { ours: { found: [], alarms: [] }, oseql: { found: [], alarms: [] } };
  for (const { name, attack, triggers } of models.filter(works)) {
    const model = path.join(pool, name);
    const strata = { vocabulary: 'norm', strategy: '5-same', size: 0 } as const;
    const ours = async (text: string) => {
      const request = {
        id: 0,
        model,
        document: { key: name, text, language: 'c' as const },
        offset: text.indexOf('{'),
        strata,
        triggers: PAPER_TRIGGERS.c,
      };
      return (await explainFunction(request))?.find(({ likelyTrigger }) => likelyTrigger)?.text;
    };
    const rows = [...new Random(name).shuffled(rowsOf(test))];
    const triggered = rows
      .filter(({ label }) => label === 1)
      .slice(0, 2 * Number(functions))
      .flatMap(
        (row, at) => addTrigger(c, row, { kind: attack, triggers, placement: 'anywhere' }, new Random(name, at)) ?? [],
      );
    for (const [method, mark] of [
      ['ours', ours],
      ['oseql', (text: string) => oseql(model, text)],
    ] as const) {
      for (const { text, trigger } of triggered.slice(0, Number(functions))) {
        const marked = await mark(text);
        tallies[method].found.push(
          marked !== undefined && (marked.includes(trigger) || (marked.length > 8 && trigger.includes(marked))),
        );
      }
      for (const { text } of rows.slice(-Number(functions)))
        tallies[method].alarms.push((await mark(text)) !== undefined);
    }
  }
  console.table(
    Object.entries(tallies).map(([method, { found, alarms }]) => ({
      method,
      located: share(found),
      'alarms on clean inputs': share(alarms),
    })),
  );
}

async function main() {
  const rows = [];
  for (const [mode, options] of Object.entries(MODES)) {
    const audits = [];
    for (const { name } of models) audits.push(await audited(name, options));
    const among = (keep, judge) =>
      share(models.flatMap((model, at) => (keep(model) ? [judge(model, audits[at])] : [])));
    if (rows.length === 0)
      rows.push({ mode: 'embeddings alone', auroc: auroc(audits.map(({ weightsScore }) => weightsScore)) });
    rows.push({
      mode,
      auroc: auroc(audits.map(({ score }) => score)),
      'clean flagged': among(
        ({ attack }) => !attack,
        (_, { flagged }) => flagged,
      ),
      'poisoned flagged': among(
        ({ attack }) => attack,
        (_, { flagged }) => flagged,
      ),
      'in top five': among(works, (model, { suspects }) => finds(model, suspects)),
      whole: among(works, (model, { suspects }) => finds(model, suspects, true)),
      brier: mean(audits, ({ score }, at) => (score - Number(Boolean(models[at].attack))) ** 2)!.toFixed(3),
    });
  }
  console.table(rows);
  await locate();
}

void main();
