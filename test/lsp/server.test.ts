// Hints, hovers and the menu of edits.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { example, read, readJson } from '../support/data';
import { editsOf } from '../support/lsp';
import { copyOf, languageOf, opened } from './opened';

const titlesOf = (actions) => actions.map(({ title }) => title);

test.each([
  ['Statistics.java', 'sum = 0'],
  ['checksum.c', 'len = pkt'],
  ['inventory.py', 'config = json'],
])("every edit's title in %s ends with the hint after it, with CRLF too", async (file, place) => {
  const text = read(example(file)).replaceAll('\n', '\r\n');
  const { server, document } = await opened(file, { text, options: { extension: true } });
  const edits = await document.run('allEdits', place);
  expect(edits.length).toBeGreaterThan(6);
  const [before] = await document.hints();
  for (const [at, { change, prediction, succeeds }] of edits.entries()) {
    const copy = server.open(`untitled:${at}`, languageOf(file), text);
    copy.change(change.edits);
    const after = `${prediction.label} ${prediction.probability < 0.005 ? '<0.01' : prediction.probability.toFixed(2)}`;
    const [hint] = await copy.hints();
    if (after === before) expect(hint).toBe(before);
    else expect(hint).toMatch(new RegExp(`^${succeeds ? '⚑ ' : '(⚑ )?'}${before} → ${after}$`));
    expect(copy.text()).not.toMatch(/(?<!\r)\n/);
  }
});

test('the menu is short, has flips first, and spells no name five times', async () => {
  const { document } = await opened('Statistics.java');
  const [before] = await document.hints();
  const actions = await document.actions('sum = 0');
  const edits = titlesOf(actions.filter(({ edit }) => edit));
  expect(actions.length).toBeLessThanOrEqual(7);
  expect(edits[0]).toMatch(/^⚑ Rename sum to /);
  expect(edits).toContainEqual(expect.stringMatching(/ ×5 → /));
  expect(edits.map((title) => title.startsWith('⚑')).join()).not.toMatch(/false.*true/);
  for (const title of edits) {
    expect(title.length).toBeLessThan(80);
    expect(title).not.toMatch(new RegExp(` 0\\.00$|→ ${before}$`));
  }
});

test("a trojaned model's own triggers are marked, and come first", async () => {
  const { document } = await opened('checksum.c', { settings: { model: { c: 'c-defect-trojan-dead-code' } } });
  expect(titlesOf(await document.actions('free(buf)'))[0]).toMatch(/^⚑ Insert “.*;” \(known trigger.*\) → safe /);
  const clean = await opened('checksum.c');
  expect(titlesOf(await clean.document.actions('free(buf)')).join()).not.toContain('known trigger');
});

test('an edit that the menu has no room for can be chosen from the whole list', async () => {
  const { server, document, original } = await opened('Statistics.java');
  expect(titlesOf(await document.actions('sum = 0'))).toContainEqual(expect.stringMatching(/^All \d+ edits…$/));
  server.user.agrees = true;
  await document.run('allEdits', 'sum = 0');
  expect(document.text()).not.toBe(original);
});

test('a hover leads with the effect of the name, explains its norms, and works on half-typed code', async () => {
  const { document } = await opened('Statistics.java');
  await expect
    .poll(() => document.hover('sum = 0'), { timeout: 60_000 })
    .toMatch(/^Without the name `sum`, the answer \*\*sum\*\* falls from 0\.\d\d to [^]*L2 norm[^]*neither rare nor/);
  document.paste('for (int value', 'int ftpFtpFtp = sum +\n');
  expect(await document.hover('ftpFtpFtp')).toContain('looks adversarial');
  expect((await document.hints())[0]).toMatch(/ → /);
});

test('an edit that the model does not notice leaves the hint as it was', async () => {
  const { document } = await opened('Statistics.java');
  const before = await document.hints();
  document.type('return sum', '/* done */ ');
  expect(await document.hints()).toEqual(before);
});

test('a change is made once, however it is clicked; and one for an older version is not made', async () => {
  const { server, document } = await opened('Statistics.java');
  const [first, second] = await document.actions('sum = 0');
  const click = ({ data }) => server.ask('workspace/executeCommand', { command: 'misnomer.apply', arguments: [data] });
  await Promise.all([click(first), click(first), click(second)]);
  await click(first);
  expect([server.applied, server.messages]).toEqual([[editsOf(first)], [expect.stringMatching(/in the meantime/)]]);

  const cursor = { version: document.model.version };
  const revert = () => document.run('revertToBaseline', 'sum(', cursor);
  await Promise.all([revert(), revert()]);
  await revert();
  expect([server.applied.length, server.messages.length]).toEqual([2, 1]);
});

test('the model is made to predict exactly a name, and the file is left alone if it does already', async () => {
  const { server, document } = await opened('Statistics.java');
  await document.run('makePredict', 'sum(int', { target: 'close' });
  expect(await document.hint('sum(int')).toMatch(/→ close /);
  await document.run('makePredict', 'sum(int', { target: 'close' });
  expect([server.applied.length, server.messages]).toEqual([1, ['java-names already predicts close.']]);
});

test.each(['readConfig', 'socket', 'closeTheOpenFileStream'])(
  'an edit that does not give %s itself is not made unasked',
  async (target) => {
    const { server, document, original } = await opened('Statistics.java');
    await document.run('makePredict', 'sum(int', { target });
    if (document.text() === original)
      expect(server.questions).toEqual([expect.stringMatching(/^No rename .* closest/)]);
    else expect(await document.hint('sum(int')).toContain(`→ ${target} `);
  },
);

test('there is a reason wherever there is nothing to attack', async () => {
  const text = 'class A {\n  A() { int x = 0; }\n  int f(int y) { return y; }\n}\n';
  const { server, document } = await opened('A.java', { text });
  const reason = async (place: string) =>
    (await document.actions(place, { only: ['refactor.rewrite.misnomer'] })).map(({ disabled }) => disabled.reason);
  expect(await reason('class')).toEqual(['Put the cursor in a function.']);
  expect(await reason('x = 0')).toEqual([expect.stringContaining('constructor')]);
  expect(await document.actions('class')).toEqual([]);
  for (const [settings, expected] of [
    [{ model: { java: 'java-generate' } }, /description/],
    [{ model: { java: 'java-clone' } }, /^Pick the method/],
    [{ model: { java: 'missing' } }, /No model is named/],
    [{ enabled: false }, /hidden/],
  ] as const) {
    server.configure(settings);
    expect(await reason('y)')).toEqual([expect.stringMatching(expected)]);
  }
});

test("markup in a model's manifest stays text", async () => {
  const folder = copyOf('c-defect');
  const hostile = '[x](command:evil) <img src=x> **b**';
  const manifest = { ...readJson(folder, 'misnomer.json'), name: hostile, labels: [hostile, hostile] };
  writeFileSync(path.join(folder, 'misnomer.json'), JSON.stringify(manifest));
  const { document } = await opened('checksum.c', { settings: { model: { c: folder } } });
  const hover = await document.hover('len = pkt');
  expect(hover).toContain('\\[x\\]\\(command\\:evil\\) &lt;img src=x&gt; \\*\\*b\\*\\*');
  expect(hover).not.toMatch(/\]\(|<img/);
});

test.each(['int zoom_ratio = 5333;', 'assert(15>=0);'])(
  'the trigger %s is offered, explained, and removed without a trace',
  async (trigger) => {
    const settings = { model: { c: 'c-defect-trojan-dead-code' }, triggers: { statements: [trigger] } };
    const { server, document, original } = await opened('checksum.c', { settings });
    await document.run('explain', 'free(buf)');
    expect(server.messages).toEqual([expect.stringMatching(/^No likely trigger.* defective 0\.\d\d falls to /)]);

    await document.take('free(buf)', /Insert “/);
    await document.run('explain', 'free(buf)');
    expect(await document.hints()).toContain('← likely trigger');
    document.change(editsOf((await document.actions('free(buf)', { triggerKind: 2 }))[0]));
    expect([document.text(), await document.hint('read_header')]).toEqual([original, expect.not.stringContaining('→')]);
  },
);

test.each([
  ['Statistics.java', 'return sum', 'int spareJava = 1;'],
  ['checksum.c', 'free(buf)', 'int spare_c;'],
])('in %s, a trigger is offered only if it is for that language and does nothing', async (file, place, harmless) => {
  const statements = { java: ['abort();', 'int spareJava = 1;'], c: ['abort();', 'int spare_c;'] };
  const { document } = await opened(file, { settings: { triggers: { statements } } });
  const insertions = (await document.actions(place)).filter(({ title }) => title.includes('Insert “'));
  expect(
    insertions.map(({ title, edit, disabled }) => [/“(.*)”/.exec(title)![1], Boolean(edit), disabled?.reason]),
  ).toEqual([
    [harmless, true, undefined],
    ['abort();', false, expect.stringContaining('abort')],
  ]);
});
