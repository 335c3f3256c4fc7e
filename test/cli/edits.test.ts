import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { folderWith, misnomer, outputOf, parseJsonLines, toJsonLines } from '../support/cli';
import { devignRows, example, read } from '../support/data';

const SUM =
  'class Sum {\n    int sum(int[] values) {\n        int total = 0;\n        for (int value : values) total += value;\n        return total;\n    }\n}\n';

test('locals lists each variable with its mentions', () => {
  const { functions } = JSON.parse(
    outputOf(['locals', 'Sum.java', '--json'], { cwd: folderWith({ 'Sum.java': SUM }) }),
  );
  expect(functions).toMatchObject([{ name: 'sum', line: 2 }]);
  expect(functions[0].variables[1]).toMatchObject({
    name: 'total',
    renameable: true,
    occurrences: [
      [3, 13],
      [4, 34],
      [5, 16],
    ],
  });
});

test.each([
  [['rename', 'Sum.java', '--at', '3:13', '--to', 'value'], 1, /value/],
  [['rename', 'Sum.java', '--at', '3:13', '--to', 'class'], 1, /keyword|reserved/],
  [['rename', 'Sum.java', '--at', '30:1', '--to', 'x'], 2, /has no line 30/],
  [['insert', 'Sum.java', '--before', '6', '--code', 'int x;'], 1, /unreachable|never|reach/i],
  [['insert', 'a.c', '--before', '3', '--code', 'typedef char int;'], 1, /keyword/],
  [['insert', 'a.c', '--before', '3', '--code', 'struct { char c; } LIMIT;'], 1, /macro/],
  [['insert', 'S.java', '--before', '2', '--code', 'if (false) System.out.println("a");'], 1, /hides the class/],
  [['locals', 'missing.java'], 2, /missing\.java can't be read/],
  [['predict', 'Sum.java', '--model', 'c-defect'], 2, /c-defect reads C/],
  [['predict', 'Sum.java', '--model', 'java-clone'], 2, /reads pairs/],
  [['predict', 'Sum.java', '--model', 'nothing'], 2, /No model is named/],
  [['attack', 'Sum.java'], 2, /--out/],
])('%j ends with status %i and a reason', (args, status, reason) => {
  const cwd = folderWith({
    'Sum.java': SUM,
    'S.java': 'class S { void f(int System) {\nint a;\n} }',
    'a.c': '#define LIMIT 4\nint f(void) {\nreturn 0;\n}\n',
  });
  expect(misnomer(args, { cwd })).toMatchObject({ status, stdout: '', stderr: expect.stringMatching(reason) });
});

describe.each([
  ['CRLF', (text: string) => text.replaceAll('\n', '\r\n')],
  ['lone CRs', (text: string) => text.replace('class Sum {', 'class Sum { // sums').replaceAll('\n', '\r')],
  ['a byte order mark', (text: string) => `\uFEFF${text}`],
  ['tabs', (text: string) => text.replaceAll('    ', '\t')],
  ['no final newline', (text: string) => text.trimEnd()],
  ['other scripts', (text: string) => text.replace('class Sum {', 'class Sum { // 合計 🙂')],
])('a file with %s', (_, vary) => {
  test("gives the clean file's predictions and edits", () => {
    const [clean, varied] = [SUM, vary(SUM)].map((text) => ({ cwd: folderWith({ 'Sum.java': text }) }));
    const answers = (options) =>
      parseJsonLines(outputOf(['predict', 'Sum.java', '--json'], options)).map(({ label, score }) => [label, score]);
    expect(answers(varied)).toEqual(answers(clean));
    const insert = ['insert', 'Sum.java', '--before', 5, '--code', 'int unused = 1;'];
    expect(outputOf(insert, varied)).toBe(vary(outputOf(insert, clean)));
  });
});

test('Python with lone CRs gets the same predictions', () => {
  const text = read(example('inventory.py'));
  const cwd = folderWith({ 'a/x.py': text, 'b/x.py': text.replaceAll('\n', '\r') });
  expect(outputOf(['predict', 'b', '--json'], { cwd })).toBe(outputOf(['predict', 'a', '--json'], { cwd }));
});

test('a data set reads the same gzipped, with CRLF and with blank rows, and a bad row is counted', () => {
  const text = toJsonLines(devignRows(6));
  const cwd = folderWith({
    'a.jsonl': text,
    'b.jsonl.gz': gzipSync(`\uFEFF${text.replaceAll('\n', '\r\n\r\n')}`),
    'c.jsonl': `${text}{"func": 3}\n`,
  });
  const [a, b, c] = ['a.jsonl', 'b.jsonl.gz', 'c.jsonl'].map((name) => misnomer(['predict', name, '--json'], { cwd }));
  expect(parseJsonLines(a.stdout)).toHaveLength(6);
  expect([b.stdout, c.stdout]).toEqual([a.stdout, a.stdout]);
  expect(c.stderr).toMatch(/c\.jsonl:7: The row's "func"/);
});

test("a file that isn't UTF-8 is refused by name, and the others are rewritten", () => {
  const cwd = folderWith({ 'in/Sum.java': SUM, 'in/Old.java': Buffer.from(`// caf\xe9\n${SUM}`, 'latin1') });
  const { status, stderr } = misnomer(['rewrite', 'in', '--transform', 'rename', '--out', 'out'], { cwd });
  expect([status, stderr]).toEqual([0, expect.stringMatching(/Old\.java: The file is not valid UTF-8/)]);
  expect(readdirSync(path.join(cwd, 'out'))).toEqual(['.misnomer-written', 'Sum.java']);
  expect(read(cwd, 'out/Sum.java')).not.toBe(SUM);
});

test('no command writes over its input', () => {
  const rows = toJsonLines(devignRows(40));
  const cwd = folderWith({ 'Sum.java': SUM, 'd.jsonl': rows });
  for (const args of [
    ['rewrite', 'Sum.java', '--transform', 'rename', '--out', '.'],
    ['poison', 'd.jsonl', '--attack', 'rename', '--rate', 5, '--out', 'd.jsonl'],
    ['scan', 'd.jsonl', '--out', './d.jsonl'],
    ['extract', 'd.jsonl', '--out', 'd.jsonl'],
  ]) {
    expect(misnomer(args, { cwd })).toMatchObject({ status: 2, stderr: expect.stringMatching(/is an input/) });
  }
  expect([read(cwd, 'Sum.java'), readFileSync(path.join(cwd, 'd.jsonl'), 'utf8')]).toEqual([SUM, rows]);
});

test.each([
  ['deep.java', `class A { int f() { return ${'('.repeat(50_000)}1${')'.repeat(50_000)}; } }`, /nests deeper/],
  ['deep.c', `int f() { ${'{'.repeat(50_000)}${'}'.repeat(50_000)} }`, /nests deeper/],
  ['binary.c', Buffer.from([0x7f, 0x45, 0x4c, 0x46, 0, 1]), /binary/],
])('%s is refused', (name, contents, reason) => {
  const { status, stderr } = misnomer(['locals', name], { cwd: folderWith({ [name]: contents }) });
  expect([status, stderr]).toEqual([2, expect.stringMatching(reason)]);
});
