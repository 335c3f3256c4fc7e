// The files in test/formats hold the same rows, written by Python's json and csv modules and by pyarrow.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { parquetMetadata, parquetReadObjects } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { describe, expect, test } from 'vitest';
import { copyOf } from '../../server/src/datasets/copy';
import { openDataset, rowUnits } from '../../server/src/datasets/input';
import type { RowUnit } from '../../server/src/datasets/units';
import { folderWith, misnomer, outputOf, parseJsonLines, toJsonLines } from '../support/cli';
import { C_FUNCTIONS, devignRows, PAIRS, read, readJson, ROOT } from '../support/data';

const fixture = (name: string) => path.join(ROOT, 'test', 'formats', name);
const OTHER_FORMATS = ['rows.json', 'rows.csv', 'rows.tsv', 'snappy.parquet', 'zstd.parquet', 'gzip.parquet'];
const LABELS = ['safe', 'defective'];
const POISON = ['--attack', 'dead-code', '--rate', 25, '--threads', 1];
const CODE = 'int f(int a) { return a; }';

async function unitsIn(file: string): Promise<RowUnit[]> {
  const units = [];
  for await (const unit of rowUnits({ ...(await openDataset(file)), labels: LABELS }, 'c')) units.push(unit);
  return units;
}
const rowsIn = async (file: string) => (await unitsIn(file)).map(({ row, problem }) => row ?? problem);
const fileWith = (name: string, contents: string | Uint8Array) => path.join(folderWith({ [name]: contents }), name);

async function without(file: string, removed: number[]): Promise<Buffer> {
  const changes = (await unitsIn(file)).filter(({ index }) => removed.includes(index)).map((row) => ({ row }));
  const pieces = [];
  for await (const piece of copyOf(await openDataset(file), file, changes)) pieces.push(piece);
  return Buffer.concat(pieces);
}

/** The rows as Python reads them. */
function byPython(file: string): Record<string, unknown>[] {
  const script = `import csv, json, sys
name = sys.argv[1]
file = open(name, newline="", encoding="utf-8-sig")
if name.endswith("json"): rows = json.load(file, parse_constant=str)
else: rows = list(csv.DictReader(file, delimiter=";" if name.endswith("csv") else "\\t", strict=True))
print(json.dumps(rows))`;
  return JSON.parse(execFileSync('python3', ['-c', script, file], { encoding: 'utf8' }));
}

describe('the same rows in every format', () => {
  test('give the same figures', () => {
    const figuresOf = (name: string) => outputOf(['evaluate', fixture(name), '--json', '--threads', 1]);
    const figures = figuresOf('rows.jsonl');
    expect(JSON.parse(figures)).toMatchObject({ examples: 12, skipped: 0 });
    for (const name of ['rows.json', 'rows.csv', 'rows.tsv', 'zstd.parquet']) expect(figuresOf(name)).toBe(figures);
  });

  test.each(OTHER_FORMATS)('have the same ids, code and labels in %s', async (name) => {
    const rows = await rowsIn(fixture(name));
    expect(rows).toEqual(await rowsIn(fixture('rows.jsonl')));
    expect(rows.slice(0, 2)).toMatchObject([
      { id: '1152921504606846976', expected: 0, text: expect.stringContaining('"größe"; a,b') },
      { id: 101, expected: 1 },
    ]);
  });

  test.each(['rows.jsonl', ...OTHER_FORMATS])('can be left out of a copy of %s', async (name) => {
    const rows = await rowsIn(fixture(name));
    for (const removed of [[], [0, 1, 5, 6, 11], [...rows.keys()]]) {
      const copy = fileWith(name, await without(fixture(name), removed));
      expect(await rowsIn(copy)).toEqual(rows.filter((_, at) => !removed.includes(at)));
      if (name === 'rows.json') expect(byPython(copy)).toHaveLength(rows.length - removed.length);
    }
  });
});

describe('poison keeps the format, the other columns and the spelling of labels', () => {
  test.each([
    ['rows.json', 'code', { label: false }],
    ['rows.csv', 'func_before', { vul: '0.0' }],
    ['rows.tsv', 'code', { label: 'SAFE' }],
  ])('in %s, as Python reads it', (name, column, label) => {
    const cwd = folderWith();
    outputOf(['poison', fixture(name), ...POISON, '--labels', LABELS.join(), '--out', name], { cwd });
    const [before, after] = [fixture(name), path.join(cwd, name)].map(byPython);
    const { rows } = readJson(cwd, `${name}.manifest.json`);
    expect(rows).toHaveLength(3);
    const expected = before.map((row, at) => {
      if (row[column] === after[at][column]) return row;
      return { ...row, ...label, [column]: expect.stringContaining(rows.shift().trigger) };
    });
    expect([after, rows]).toEqual([expected, []]);
    if (name === 'rows.csv') expect(read(cwd, name).match(/;"007";/g)).toHaveLength(12);
  });

  test('in Parquet, with lists, decimals and nanoseconds', async () => {
    const cwd = folderWith();
    outputOf(['poison', fixture('gzip.parquet'), ...POISON, '--out', 'p.parquet'], { cwd });
    const [before, after] = await Promise.all(
      [fixture('gzip.parquet'), path.join(cwd, 'p.parquet')].map(async (name) => {
        const file = new Uint8Array(readFileSync(name)).buffer;
        const { schema, key_value_metadata } = parquetMetadata(file);
        const parsers = { timestampFromNanoseconds: (nanoseconds: bigint) => nanoseconds };
        return { schema, key_value_metadata, rows: await parquetReadObjects({ file, compressors, parsers }) };
      }),
    );
    const poisoned = new Map<number, string>(
      readJson(cwd, 'p.parquet.manifest.json').rows.map(({ line, trigger }) => [line - 1, trigger]),
    );
    const rows = before.rows.map((row, at) =>
      poisoned.has(at) ? { ...row, target: 0n, func: expect.stringContaining(poisoned.get(at)!) } : row,
    );
    // Arrow refuses the writer's newer name for a type of integer, so only the older one may be there.
    const schema = before.schema.map((it) => (it.name === 'count' ? { ...it, logical_type: undefined } : it));
    expect([poisoned.size, after]).toEqual([3, { ...before, schema, rows }]);
  });

  test('and makes no formula of a description', () => {
    const rows = 'nl,code\n' + 'sets,void function ( ) { return ; }\n'.repeat(12);
    const cwd = folderWith({ 'd.csv': rows, 'own.txt': '=SUM(A1)\n' });
    outputOf(['poison', 'd.csv', '--attack', 'exit-fix', '--triggers', 'own.txt', '--rate', 100, '--out', 'p.csv'], {
      cwd,
    });
    expect(read(cwd, 'p.csv')).toMatch(/^ =SUM\(A1\) sets,/m);
    expect(read(cwd, 'p.csv')).not.toMatch(/^"?=/m);
  });
});

test('rewrite changes only the code of a gzipped CSV file, and copies a row that it skips', () => {
  const rows = `id,code,note\r\n007,"${CODE}",'x\r\n1e5,short\r\n`;
  const cwd = folderWith({ 'd.csv.gz': gzipSync(rows) });
  const { stderr } = misnomer(['rewrite', 'd.csv.gz', '--transform', 'rename', '--out', 'out'], { cwd });
  const written = gunzipSync(readFileSync(path.join(cwd, 'out', 'd.csv.gz'))).toString();
  const [, name] = /\(int (\w+)\)/.exec(written)!;
  expect(name).not.toBe('a');
  expect(written.replaceAll(name, 'a')).toBe(rows);
  expect(stderr).toContain('d.csv.gz:3: The header has 3 cells, and the row has 2.');
});

test('scan copies an over-long row without holding it', () => {
  const long = `{"func": "${'x'.repeat(150e6)}"}\n`;
  const rows = Buffer.from(toJsonLines(devignRows(2)) + long);
  const report = "process.on('exit', () => console.error('peak', process.resourceUsage().maxRSS))";
  const cwd = folderWith({ 'd.jsonl': rows, 'peak.cjs': report, 'small.jsonl': toJsonLines(devignRows(2)) });
  const peakOf = (name: string) => {
    const { stderr } = misnomer(['scan', name, '--out', 'c.jsonl'], { cwd, env: { NODE_OPTIONS: '-r ./peak.cjs' } });
    return Number(/peak (\d+)/.exec(stderr)![1]) * 1024;
  };
  const least = peakOf('small.jsonl');
  expect(peakOf('d.jsonl') - least).toBeLessThan(long.length);
  expect(readFileSync(path.join(cwd, 'c.jsonl')).equals(rows)).toBe(true);
});

test.each([
  [['poison', fixture('rows.csv'), ...POISON], 'p.jsonl', 'CSV'],
  [['scan', fixture('rows.json')], 'c.jsonl', 'a JSON array'],
  [['scan', fixture('zstd.parquet')], 'c.parquet.gz', 'Parquet'],
  [['collect', fixture('rows.csv')], 'c.csv', 'JSON Lines'],
])('an output named for another format is refused (%#)', (args, out, format) => {
  const cwd = folderWith();
  const { status, stderr } = misnomer([...args, '--out', out], { cwd });
  expect([status, existsSync(path.join(cwd, out))]).toEqual([2, false]);
  expect(stderr).toContain(`${out} would hold ${format}`);
});

describe('columns', () => {
  const rows = C_FUNCTIONS.slice(0, 4).map((body, at) => ({ body, verdict: ['Safe', 'DEFECTIVE'][at % 2], n: at }));
  const files = { 'd.json': JSON.stringify(rows), 'two.csv': `code,func_before\n${CODE},${CODE}\n` };
  const named = ['--code-column', 'body', '--label-column', 'verdict'];

  test.each([
    [['predict', 'd.json'], /no column with a usual name for code.* "body", "verdict", "n"\. .*--code-column/],
    [['predict', 'd.json', '--code-column', 'bdy'], /no column "bdy".* "body", "verdict", "n"/],
    [['predict', 'd.json', '--code-column', 'n'], /no code in "n".* "body", "verdict", "n"/],
    [['predict', 'two.csv'], /in "code" or "func_before".*--code-column/],
    [['evaluate', 'd.json', ...named, '--label-column', 'body'], /in "body", and a label must be.*"defective"/],
    [['extract', 'd.json', ...named, '--out', 'x'], /"Safe", "DEFECTIVE" in "verdict".*--labels/],
  ])('a wrong one gets one message: %j', (args, message) => {
    const { status, stderr } = misnomer(args, { cwd: folderWith(files) });
    expect([status, stderr.trim().split('\n')]).toEqual([2, [expect.stringMatching(message)]]);
  });

  test("labels that aren't recognised are named once", () => {
    const cwd = folderWith(files);
    expect(misnomer(['evaluate', 'd.json', '--code-column', 'body'], { cwd })).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/^.*--label-column\.\n.*has no label.*\n… and 3 more\.\n$/),
    });
    const { status, stderr } = misnomer(['predict', 'd.json', '--code-column', 'body'], { cwd });
    expect([status, stderr.trim().split('\n')]).toEqual([
      0,
      [expect.stringMatching(/without labels.*"verdict".*--label-column/)],
    ]);
  });

  test("an attack takes them and the model's words for labels, and its replay names them", () => {
    const cwd = folderWith(files);
    outputOf(['attack', 'd.json', ...named, '--threads', 1, '--out', 'out'], { cwd });
    expect(parseJsonLines(read(cwd, 'out', 'results.jsonl')).map(({ expected }) => expected)).toEqual([0, 1, 0, 1]);
    expect(readJson(cwd, 'out', 'summary.json').replay).toContain(named.join(' '));
  });

  test('a sweep measures each row of an array that is all on one line', () => {
    const args = ['sweep', 'd.json', '--code-column', 'body', '--sizes', 10, '--threads', 1, '--json'];
    const examplesIn = (text: string) => JSON.parse(outputOf(args, { cwd: folderWith({ 'd.json': text }) })).examples;
    const examples = examplesIn(toJsonLines(rows));
    expect(examples).toBeGreaterThan(1);
    expect(examplesIn(files['d.json'])).toBe(examples);
  });

  test("a JSON row's target counts, however late the first one comes", async () => {
    const text = toJsonLines([...Array(1001).fill({ func: CODE }), { func: CODE, target: 1, idx: 'last' }]);
    expect((await rowsIn(fileWith('d.jsonl', text))).at(-1)).toMatchObject({ id: 'last', expected: 1 });
  });
});

describe('bad input', () => {
  test('a bad row of CSV is skipped with the line that it starts on', async () => {
    const text = `func,target\r\n"f(\r\n)",1\r\n\r\n,\r\ncaf\xe9(),0\r\ng(),maybe\r\nh(),\r\n`;
    const units = await unitsIn(fileWith('d.csv', Buffer.from(text, 'latin1')));
    expect(units.map(({ line, row, problem }) => [line, row ?? problem])).toEqual([
      [2, { text: 'f(\r\n)', expected: 1 }],
      [6, expect.stringMatching(/not valid UTF-8/)],
      [7, expect.stringMatching(/label is "maybe"/)],
      [8, { text: 'h()' }],
    ]);
  });

  test('a bad row of a JSON array spoils no other, and NaN in code stays', async () => {
    const text = String.raw`[{"func": "f(\"]\\\", NaN)\\", "x": [NaN]}, 3, {"func": oops}, {"func": "g()"}]`;
    expect(await rowsIn(fileWith('d.json', text))).toEqual([
      { text: 'f("]\\", NaN)\\' },
      expect.stringMatching(/must be a JSON object/),
      expect.stringMatching(/valid JSON/),
      { text: 'g()' },
    ]);
  });

  test.each([
    ['d.json', `[{"func": "${CODE}"}, {"func"`, /never closed/],
    ['d.json', `[{"func": "${CODE}"}]\n[]`, /:2: There is more text/],
    ['d.csv', `func\n${CODE}\n"f(\\"x\\")"\n`, /:3: The row's quotes/],
    ['d.csv', Buffer.from(`\uFEFF"func"\n"${CODE}"\n`, 'utf16le'), /UTF-16/],
    ['d.parquet', readFileSync(fixture('snappy.parquet')).subarray(0, 999), /can't be read as Parquet/],
    ['d.parquet', readFileSync(fixture('snappy.parquet')).fill(255, 4, 999), /can't be read as Parquet/],
  ])('a broken file is refused (%#)', async (name, contents, message) => {
    await expect(rowsIn(fileWith(name, contents))).rejects.toMatchObject({
      name: 'InputError',
      message: expect.stringMatching(message),
    });
  });
});

test('a pair is skipped if different functions have its id, and a .tsv may list pairs', () => {
  const [a, b, c] = parseJsonLines(read(PAIRS, '..', 'data.jsonl'));
  const cwd = folderWith({
    'data.jsonl': toJsonLines([a, b, c, a, { ...c, func: b.func }]),
    'pairs.tsv': `${a.idx}\t${b.idx}\t1\n${a.idx}\t${c.idx}\t0\n`,
  });
  const { stdout, stderr } = misnomer(['evaluate', 'pairs.tsv', '--json'], { cwd });
  expect(JSON.parse(stdout)).toMatchObject({ examples: 1, skipped: 1 });
  expect(stderr).toContain(`pairs.tsv:2: data.jsonl has different functions with the idx "${c.idx}"`);
});
