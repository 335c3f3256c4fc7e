import { rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { folderWith } from '../support/cli';
import { example, read } from '../support/data';
import { startServer } from '../support/lsp';
import { opened, serve } from './opened';

const FLIPPED = /^⚑ \S+ \S+ → \S+ \S+$/;
const TROJAN = { model: { c: 'c-defect-trojan-dead-code' }, triggers: { statements: ['assert(15>=0);'] } };

test.each([
  ['inventory.py', 'def count_items', 'def double(x): return x * 2\n'],
  ['checksum.c', 'uint32_t checksum', 'int twice(int x) { return x * 2; }\n'],
  ['Statistics.java', 'static int indexOf', 'public int twice(int x) { return x * 2; }\n    '],
])('a function typed key by key in %s has no "before", and leaves the next one alone', async (file, next, typed) => {
  const { server, document, original } = await opened(file);
  const hint = await document.hint(next);
  document.type(next, typed);
  server.user.agrees = true;
  await document.run('revertToBaseline', 'x * 2');
  await document.run('revertToBaseline', next);
  expect(await document.hint('x * 2')).not.toContain('→');
  expect(await document.hint(next)).toBe(hint);
  expect(document.text()).toBe(original.replace(next, typed + next));
  expect(server.messages).toEqual([expect.stringMatching(/has no baseline/), expect.stringMatching(/same as its/)]);
});

test('Revert takes back our edits and keeps what was typed before them; then it shows a diff and asks', async () => {
  const { server, document, original } = await opened('Statistics.java');
  document.type('return sum', 'sum++; ');
  const typed = document.text();
  await document.take('sum = 0', /Rename/);
  await document.take('values)', /Rename/);
  await document.run('revertToBaseline', 'sum(');
  expect([document.text(), server.questions]).toEqual([typed, []]);

  await document.run('revertToBaseline', 'sum(');
  expect([document.text(), server.questions]).toEqual([
    typed,
    [expect.stringMatching(/\n- .*sum\+\+; return sum;\n\+/)],
  ]);
  server.user.agrees = true;
  await document.run('revertToBaseline', 'sum(');
  expect(document.text()).toBe(original);
});

test.each([
  ['Statistics.java', 'sum = 0', /Rename/, 'for (int value', '// mine\n'],
  ['Statistics.java', 'return sum', /Insert/, 'for (int value', 'mine();\n'],
  ['inventory.py', 'return count', /Insert/, 'for order', 'mine()\n    '],
])('in %s, our edit at %s is taken back around what was typed after it', async (file, place, title, at, typed) => {
  const { server, document, original } = await opened(file);
  await document.take(place, title);
  document.type(at, typed);
  await document.run('revertToBaseline', at);
  expect([document.text(), server.questions]).toEqual([original.replace(at, typed + at), []]);
  await document.run('revertToBaseline', at);
  expect(server.questions).toHaveLength(1);
});

test.each([
  [/Rename sum to handback →/, 'handback++; '],
  [/Insert “int zoom_ratio/, 'zoom_ratio = 1; '],
])('Revert asks if what was typed uses what %s made', async (title, typed) => {
  const { server, document } = await opened('Statistics.java', {
    settings: { triggers: { statements: ['int zoom_ratio;'] } },
  });
  await document.take(title.source.includes('Rename') ? 'sum = 0' : 'for (int', title);
  document.type('return ', typed);
  const text = document.text();
  await document.run('revertToBaseline', 'sum(');
  expect([document.text(), server.questions.length]).toEqual([text, 1]);
});

test('a pinned version is the baseline until it is reset', async () => {
  const { server, document, original } = await opened('Statistics.java');
  await document.take('sum = 0', /Rename/);
  await document.run('pinBaseline', 'sum(');
  const pinned = document.text();
  expect(await document.hint('sum(')).not.toContain('→');
  await document.take('values)', /Rename/);
  await document.run('revertToBaseline', 'sum(');
  expect(document.text()).toBe(pinned);
  await document.run('resetBaseline', 'sum(');
  await document.run('revertToBaseline', 'sum(');
  expect([document.text(), server.questions]).toEqual([original, []]);
});

test('a change from disk becomes the baseline, and our edit to another function can still be taken back', async () => {
  const { server, document, file, original } = await opened('Statistics.java');
  await document.take('sum = 0', /Rename/);
  writeFileSync(file, document.text());
  document.saved();
  await document.hints();
  writeFileSync(file, document.text().replace('return -1', 'return items.length'));
  document.replace('return -1', 'return items.length');
  server.user.agrees = true;
  await document.run('revertToBaseline', 'indexOf');
  await document.run('revertToBaseline', 'sum(');
  expect([document.text(), server.questions]).toEqual([original.replace('return -1', 'return items.length'), []]);
});

test('a save that overtakes its last edit is not taken for a change from disk', async () => {
  const { server, document, file, original } = await opened('inventory.py');
  await document.hints();
  writeFileSync(file, original.replace('return count', 'return -count'));
  document.replace('return count', 'return -count');
  document.saved();
  server.user.agrees = true;
  await document.run('revertToBaseline', 'count_items');
  expect(document.text()).toBe(original);
});

test.each([false, true])('a new overload is not the deleted one (whole texts: %s)', async (wholeTexts) => {
  const old = 'int size(int[] items) { return items.length; }';
  const text = `class A {\n  ${old}\n}\n`;
  const { server, document } = await opened('A.java', { text, wholeTexts });
  document.replace(old, 'int size(String items) { return items.length(); }');
  server.user.agrees = true;
  await document.run('revertToBaseline', 'size');
  expect([server.applied, await document.hint('size')]).toEqual([[], expect.not.stringContaining('→')]);
});

test('a def that was indented after our edit is reverted where it now stands, with its strings as they were', async () => {
  const text = 'def usage(name):\n    text = """\n  two\n"""\n    return text + name\n';
  const { server, document } = await opened('a.py', { text });
  await document.take('text =', /Rename/);
  for (const line of [4, 1, 0]) document.paste(document.model.offsetAt({ line, character: 0 }), '    ');
  document.paste(0, 'class A:\n');
  await document.run('revertToBaseline', 'usage');
  expect([document.text(), server.questions]).toEqual([
    'class A:\n    def usage(name):\n        text = """\n  two\n"""\n        return text + name\n',
    [],
  ]);
});

test.each(['\n', '\r\n'])('an #include goes with the last trigger that needs it (%j)', async (lineEnd) => {
  const text = read(example('checksum.c')).replaceAll('\n', lineEnd);
  const { server, document } = await opened('checksum.c', { settings: TROJAN, text });
  expect((await document.take('free(buf)', /assert/)).title).toContain('adds #include <assert.h>');
  await document.take('return sum', /assert/);
  await document.run('revertToBaseline', 'read_header');
  expect(document.text()).toContain('<assert.h>');
  await document.run('revertToBaseline', 'checksum(');
  expect([document.text(), server.questions]).toEqual([text, []]);
});

test('an #include that the user has begun to use stays', async () => {
  const { document, original } = await opened('checksum.c', { settings: TROJAN });
  await document.take('free(buf)', /assert/);
  document.type('return sum', 'assert(sum); ');
  await document.run('revertToBaseline', 'read_header');
  expect(document.text()).toBe(
    original.replace('return sum', 'assert(sum); return sum').replace('<string.h>', '<string.h>\n#include <assert.h>'),
  );
});

test('a renamed parameter takes its @param along, and back', async () => {
  const text =
    'class A {\n  /** @param values the terms */\n  int first(int[] values) {\n    return values[0];\n  }\n}\n';
  const { document } = await opened('A.java', { text });
  await document.take('values)', /Rename/);
  expect(document.text()).not.toContain('values');
  document.type('the terms', 'all ');
  await document.run('revertToBaseline', 'first');
  expect(document.text()).toBe(text.replace('the terms', 'all the terms'));
});

test('Revert in a nested function takes back the whole of a rename that reaches outside it', async () => {
  const text = 'def outer():\n    total = 0\n    def inner():\n        return total\n    return inner() + total\n';
  const { document } = await opened('a.py', { text });
  await document.take('total =', /Rename/);
  await document.run('revertToBaseline', 'inner');
  expect(document.text()).toBe(text);
});

test.each([false, true])(
  'a method that is renamed with its callers keeps its baseline (one edit: %s)',
  async (inOne) => {
    const text =
      'class A {\n  int a() { return sum(null); }\n  int sum(int[] values) {\n    int total = values[0];\n    return total;\n  }\n  int b() { return sum(null) + 1; }\n}\n';
    const { server, document } = await opened('A.java', { text });
    await document.take('total =', /Rename/);
    const renamed = (it: string) => it.replaceAll('sum(', 'addUp(');
    const edits = [...document.text().matchAll(/sum(?=\()/g)].map(({ index }) => ({
      range: { start: document.at(index), end: document.at(index + 3) },
      newText: 'addUp',
    }));
    if (inOne) document.replace(document.text(), renamed(document.text()));
    else document.change(edits);
    expect(await document.hint('int addUp')).toMatch(FLIPPED);
    await document.run('revertToBaseline', 'int addUp');
    expect([document.text(), server.questions]).toEqual([renamed(text), []]);
  },
);

test('baselines outlast a reload of the editor, but not closing the file or another text', async () => {
  const options = { options: { storage: folderWith() } };
  const original = read(example('checksum.c'));
  const first = await startServer(TROJAN, options);
  const texts = [];
  for (const name of ['kept', 'closed', 'changed']) {
    const document = first.open(`untitled:${name}`, 'c', original);
    await document.take('free(buf)', /assert/);
    await document.hints();
    texts.push(document.text());
    if (name === 'closed') document.close();
  }
  await first.stop();

  const second = await serve(TROJAN, options);
  const kept = second.open('untitled:kept', 'c', texts[0]);
  expect(await kept.hint('read_header')).toMatch(FLIPPED);
  expect(await second.open('untitled:closed', 'c', texts[1]).hint('read_header')).not.toContain('→');
  expect(await second.open('untitled:changed', 'c', ` ${texts[2]}`).hint('read_header')).not.toContain('→');
  await kept.run('revertToBaseline', 'read_header');
  expect([kept.text(), second.questions]).toEqual([original, []]);
});

test('Revert does not delete a function that has been indented into the one above', async () => {
  const { server, document } = await opened('inventory.py');
  for (const line of [15, 14, 13, 12, 11]) document.paste(document.model.offsetAt({ line, character: 0 }), '    ');
  server.user.agrees = true;
  await document.run('revertToBaseline', 'load_config');
  expect([server.applied, server.messages]).toEqual([[], [expect.stringMatching(/runs on into count_items/)]]);
});

test('an #include that the user types in place of ours is theirs, and one that is redone is ours', async () => {
  const { server, document, original } = await opened('checksum.c', { settings: TROJAN });
  await document.take('free(buf)', /assert/);
  const attacked = document.text();
  for (const text of [original, attacked]) document.replace(document.text(), text);
  await document.run('revertToBaseline', 'read_header');
  expect(document.text()).toBe(original);
  document.type('#include <stdint', '#include <assert.h>\n');
  await document.run('revertToBaseline', 'read_header');
  expect([server.applied.length, server.messages]).toEqual([1, [expect.stringMatching(/same as its baseline/)]]);
});

test('a function keeps its baseline through find and replace, and through a jump back to the opened text', async () => {
  const { server, document, original } = await opened('Statistics.java');
  await document.take('values)', /Rename/);
  document.replace('sum(', 'total(');
  expect(await document.hint('total(')).toContain('→');
  document.type('return sum', 'sum++; ');
  document.replace(document.text(), original);
  document.type('return sum', 'sum--; ');
  server.user.agrees = true;
  await document.run('revertToBaseline', 'sum(');
  expect(document.text()).toBe(original);
});

test.each(['rename', 'save as'])('baselines follow a file through %s', async (how) => {
  const { server, document, file, original } = await opened('inventory.py');
  await document.take('count = 0', /Rename/);
  await document.hints();
  const [text, uri] = [document.text(), document.uri.replace('inventory', 'stock')];
  if (how === 'rename') {
    rmSync(file);
    document.close();
  }
  const moved = server.open(uri, 'python', how === 'rename' ? text : '');
  if (how === 'save as') moved.paste(0, text);
  await moved.run('revertToBaseline', 'count_items');
  expect([moved.text(), server.questions]).toEqual([original, []]);
});

test('@param follows a parameter that the user renamed', async () => {
  const text = 'class A {\n  /** @param values the terms */\n  int first(int[] values) { return 0; }\n}\n';
  const { server, document } = await opened('A.java', { text });
  for (const place of [') {', ' the terms']) document.type(place, 'Too');
  server.user.agrees = true;
  await document.run('revertToBaseline', 'first');
  expect(document.text()).toBe(text);
});

test('a save long after a change from disk does not bring the older baseline back', async () => {
  const { server, document, file, original } = await opened('inventory.py');
  await document.hints();
  const reloaded = original.replace('return count', 'return count + 42');
  writeFileSync(file, reloaded);
  document.replace('return count', 'return count + 42');
  await document.take('count = 0', /Rename/);
  writeFileSync(file, document.text());
  document.type(0, ' ');
  document.saved();
  await document.run('revertToBaseline', 'count_items');
  expect([document.text(), server.questions]).toEqual([` ${reloaded}`, []]);
});

test('a change from disk is known in a file that is not UTF-8', async () => {
  const text = '/* café */\nint f(int n) { return n; }\n';
  const { server, document, file } = await opened('a.c', { text });
  await document.hints();
  writeFileSync(file, text.replace('n; }', 'n + 1; }'), 'latin1');
  document.replace('n; }', 'n + 1; }');
  await document.run('revertToBaseline', 'f(');
  expect(server.messages).toEqual([expect.stringMatching(/same as its baseline/)]);
});

test('Revert keeps a renamed recursive function whole, and does not give back a name that a macro has taken', async () => {
  const text = 'int fact(int n) {\n  int count = n;\n  return count ? count * fact(n - 1) : 1;\n}\n';
  const { server, document } = await opened('a.c', { text });
  await document.take('count =', /Rename/);
  for (const place of ['(int n', '(n - 1']) document.type(place, 'orial');
  document.paste(0, '#define count 10\n');
  await document.run('revertToBaseline', 'factorial');
  expect([server.applied, server.messages]).toEqual([
    [],
    [expect.stringMatching(/can't get its old names back.*count/)],
  ]);
  document.replace('#define count 10\n', '');
  await document.run('revertToBaseline', 'factorial');
  expect([document.text(), server.questions]).toEqual([text.replaceAll('fact', 'factorial'), []]);
});

test("a pasted head does not bring a deleted function's baseline", async () => {
  const lines = ['  String name() {\n', '    return this.name;\n', '  }\n'];
  const { server, document } = await opened('A.java', {
    text: `class A {\n${lines.join('')}}\nclass B {\n// here\n}\n`,
  });
  for (const line of lines) document.replace(line, '');
  document.paste('// here', lines[0]);
  document.type('// here', '    return null;\n  }\n');
  await document.run('revertToBaseline', 'name()');
  expect(server.messages).toEqual([expect.stringMatching(/has no baseline/)]);
});

test('a baseline past the limits gives no "before", and costs no other function its hint', async () => {
  const terms = ' + c'.repeat(2000);
  const text = `class A {\n  int f(int c) { return c${terms}; }\n  int g(int c) { return c; }\n}\n`;
  const { server, document } = await opened('A.java', { text });
  document.replace(terms, '');
  expect([(await document.hints()).length, server.messages]).toEqual([2, []]);
});

test.each([
  ['A.java', 'class A {', '}'],
  ['a.c', '', ''],
])('in %s, a @param that has no name yet, above blank lines, is read', async (file, head, tail) => {
  const text = `${head}\n/** @param\n${'        \n'.repeat(40)} */\nint f(int n) { return n; }\n${tail}`;
  const { document } = await opened(file, { text });
  expect(await document.mentions('n)')).toHaveLength(2);
});

test('of two insertions that are alike, the one that is left is not deleted twice', async () => {
  const { server, document } = await opened('checksum.c', { settings: TROJAN });
  for (const place of ['free(buf)', 'return len']) await document.take(place, /assert/);
  document.replace('    assert(15>=0);\n', '');
  const text = document.text();
  await document.run('revertToBaseline', 'read_header');
  expect([document.text(), server.questions.length]).toEqual([text, 1]);
});

test('words in comments neither keep our #include nor let it go', async () => {
  const text = `// #include <assert.h>\n${read(example('checksum.c'))}`.replace(
    'return sum',
    '// assert\n    return sum',
  );
  const { document } = await opened('checksum.c', { settings: TROJAN, text });
  await document.take('free(buf)', /assert/);
  await document.run('revertToBaseline', 'read_header');
  expect(document.text()).toBe(text);
  await document.take('free(buf)', /assert/);
  document.replace('// assert\n', 'assert(sum);\n');
  await document.run('revertToBaseline', 'read_header');
  expect(document.text()).toContain('\n#include <assert.h>');
});

test('after a Revert is undone, our edit is still ours', async () => {
  const { server, document, original } = await opened('checksum.c', { settings: TROJAN });
  await document.take('free(buf)', /assert/);
  document.type('return len', 'mine(); ');
  const text = document.text();
  await document.run('revertToBaseline', 'read_header');
  document.replace(document.text(), text);
  await document.run('revertToBaseline', 'read_header');
  expect([document.text(), server.questions]).toEqual([original.replace('return len', 'mine(); return len'), []]);
});

test('a string that was indented with its def stays indented, though a name in it goes back', async () => {
  const text = 'def usage(name):\n    total = 1\n    return f"""\n  {total}\n"""\n';
  const { document } = await opened('a.py', { text });
  await document.take('total =', /Rename/);
  for (const line of [4, 3, 2, 1, 0]) document.paste(document.model.offsetAt({ line, character: 0 }), '    ');
  document.paste(0, 'class A:\n');
  await document.run('revertToBaseline', 'usage');
  expect(document.text()).toBe(`class A:\n${text.replace(/^(?=.)/gm, '    ')}`);
});

test('a snippet in an empty file is no baseline, and a change of other scripts on disk is one', async () => {
  const { server, document, file } = await opened('a.py', { text: '' });
  document.paste(0, 'def greet(name):\n    return "你好"\n');
  await document.run('revertToBaseline', 'greet');
  for (const [old, text] of [
    ['你好', '再见'],
    ['再见', '你好吗'],
  ]) {
    writeFileSync(file, document.text().replace(old, text));
    document.replace(old, text);
    await document.run('revertToBaseline', 'greet');
  }
  const same = expect.stringMatching(/same as its baseline/);
  expect(server.messages).toEqual([expect.stringMatching(/has no baseline/), same, same]);
});

test.each([
  ['reordered', (name: string) => [`int[] ${name}, int from`, `int from, int[] ${name}`]],
  ['added to', () => ['int from)', 'int from, int to)']],
])('@param goes back with parameters that were %s since', async (_, change) => {
  const text =
    'class A {\n  /** @param values all\n   * @param from start */\n  int at(int[] values, int from) {\n    return values[from];\n  }\n}\n';
  const { server, document } = await opened('A.java', { text });
  const name = /to (\w+) →/.exec((await document.take('values,', /Rename values to \w+ →/)).title)![1];
  const [old, changed] = change(name);
  document.replace(old, changed);
  document.type('return', `use(${name}); `);
  server.user.agrees = true;
  await document.run('revertToBaseline', 'at(');
  expect([document.text(), server.questions.length]).toEqual([text, 1]);
});

test('a declaration of ours that a macro names is not deleted unasked', async () => {
  const { server, document } = await opened('checksum.c', { settings: { triggers: { statements: ['int zoom;'] } } });
  await document.take('free(buf)', /int zoom/);
  document.paste('    return len', '#define Z zoom\n    Z = 1;\n');
  await document.run('revertToBaseline', 'read_header');
  expect([server.applied, server.questions.length]).toEqual([[], 1]);
});

test('a renamed self, and one statement inserted twice, are taken back around a comment', async () => {
  const text = 'class A:\n    def size(self):\n        print(1)\n        return len(self.items)\n';
  const { server, document } = await opened('a.py', { text, settings: { triggers: { statements: ['assert 15>=0'] } } });
  await document.take('self)', /Rename self/);
  for (const place of ['print(1)', 'return len']) await document.take(place, /assert/);
  document.replace('print(1)', 'print(1)  # mine');
  await document.run('revertToBaseline', 'size');
  expect([document.text(), server.questions]).toEqual([text.replace('print(1)', 'print(1)  # mine'), []]);
});

test('our edit can be taken back after it has been stashed and popped', async () => {
  const { server, document, file, original } = await opened('inventory.py');
  await document.take('count = 0', /Rename/);
  for (const text of [original, document.text()]) {
    await document.hints();
    writeFileSync(file, text);
    document.replace(document.text(), text);
  }
  await document.run('revertToBaseline', 'count_items');
  expect([document.text(), server.questions]).toEqual([original, []]);
});
