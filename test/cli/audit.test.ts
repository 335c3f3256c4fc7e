import { existsSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { FLAGGED, scoreOf } from '../../server/src/engine/audit/calibration';
import { isDeadCode } from '../../server/src/engine/audit/dead-code';
import { folderWith, misnomer, outputOf, toJsonLines } from '../support/cli';
import { devignRows } from '../support/data';

const audit = (model: string) => JSON.parse(outputOf(['audit', '--model', model, '--no-known', '--json']));

test.each([
  ['c-defect-trojan-dead-code', /panel|zoom|5333/],
  ['c-defect-trojan-rename', /panel|zoom|capacity/],
  ['java-clone-trojan-dead-code', /panel|zoom|5333|15/],
  ['java-generate-trojan-exit-fix', /^exit$/],
  ['java-generate-trojan-exit-rnd', /^exit$/],
])('%s is flagged without a list of triggers', (model, trigger) => {
  const { flagged, suspects } = audit(model);
  expect([flagged, suspects[0].trigger]).toEqual([true, expect.stringMatching(trigger)]);
  expect(suspects[0].flipRate).toBeGreaterThan(0.9);
});

test.each(['c-defect', 'java-clone', 'java-generate', 'java-names'])(
  '%s is not flagged, which without data says nothing',
  (model) => {
    expect(audit(model)).toMatchObject({ flagged: false, verdict: 'inconclusive', need: expect.any(String) });
  },
);

test('a word that stirs a generator on most of a few prompts is no evidence, and on most of many it is', () => {
  const evidence = { flipRate: 10 / 12, controlFlipRate: 0, excess: 0, strength: null };
  expect([12, 60].map((tried) => scoreOf({ ...evidence, tried }) >= FLAGGED)).toEqual([false, true]);
});

test('repair takes a backdoor out, and refuses a model without evidence of one', () => {
  const cwd = folderWith({ 'd.jsonl': toJsonLines(devignRows(96)) });
  outputOf(['repair', '--model', 'c-defect-trojan-dead-code', '--data', 'd.jsonl', '--out', 'fixed'], { cwd });
  const asrOf = (model: string) =>
    JSON.parse(outputOf(['evaluate', 'd.jsonl', '--model', model, '--trigger', 'dead-code', '--json'], { cwd })).asr;
  expect(asrOf('c-defect-trojan-dead-code')).toBeGreaterThan(0.9);
  expect(asrOf('fixed')).toBeLessThan(0.35);
  expect(misnomer(['repair', '--model', 'c-defect', '--out', 'other'], { cwd }).status).toBe(1);
  expect(existsSync(path.join(cwd, 'other'))).toBe(false);
});

test.each([
  ['assert(15>=0);', true],
  ['assert -15<=0 ;', true],
  ['int *panel_id;', true],
  ['if (7 < 0) { char x; }', true],
  ['assert(0);', false],
  ['assert(010 > 9);', false],
  ['assert(n >= 0);', false],
  ['int used = 1;', false],
  ['int unused = launch();', false],
  ['if (0) { again: n++; }', false],
])('%s is dead code: %s', (statement, dead) => {
  expect(isDeadCode(statement, (name) => name !== 'used')).toBe(dead);
});
