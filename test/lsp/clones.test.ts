import { expect, test } from 'vitest';
import { example, read } from '../support/data';
import { opened } from './opened';

async function paired() {
  const settings = { model: { java: 'java-clone-trojan-dead-code' } };
  const { server, document, original } = await opened('Statistics.java', { settings });
  const other = server.open('untitled:other', 'java', original);
  await other.run('setPartner', 'readLines');
  const verdict = await document.hint('readLines');
  expect(verdict).toMatch(/^clone \S+ with readLines$/);
  return { server, document, other, score: verdict.replace(' with readLines', '') };
}

test('an edit to the partner changes "after", and leaves "before" as it was', async () => {
  const { document, other, score } = await paired();
  document.type('return lines', '/* mine */ ');
  other.type('List<String> lines', 'int capacity = 5333; ');
  expect(await document.hint('readLines')).toMatch(new RegExp(`^⚑ ${score} → different \\S+ with readLines$`));
});

test('a partner is followed through a rename and through closing its file, until it is deleted', async () => {
  const { server, document, other } = await paired();
  other.type('(String file)', 'Again');
  other.type('List<String> lines', 'int capacity = 5333; ');
  expect(await document.hint('readLines')).toMatch(/different \S+ with readLinesAgain$/);
  other.close();
  expect(await document.hint('readLines')).toMatch(/^different \S+ with readLinesAgain$/);

  const again = server.open(other.uri, 'java', other.text());
  again.replace('int capacity = 5333; ', '');
  expect(await document.hint('readLines')).toMatch(/→ clone \S+ with readLinesAgain$/);
  again.splice(again.text().indexOf('static List'), again.text().indexOf('static boolean'), '');
  expect(await document.hint('readLines')).toEqual([expect.objectContaining({ value: 'compare with this' })]);
});

test('a C function is no partner for a Java method', async () => {
  const { server, document } = await paired();
  await server.open('untitled:c', 'c', read(example('checksum.c'))).run('setPartner', 'read_header');
  expect(server.messages).toEqual([expect.stringMatching(/^read_header is C, and no model/)]);
  expect(await document.hint('readLines')).toMatch(/with readLines$/);
});
