import { describe, expect, test } from 'vitest';
import { Lines } from '../../server/src/engine/syntax/lines';
import { insertBefore } from '../../server/src/engine/transforms/insert';
import { rename } from '../../server/src/engine/transforms/rename';
import { loadLanguage } from '../../server/src/host/languages';
import { CASES } from '../support/cases';

const STATEMENTS = {
  java: { statement: 'System.gc();', declaration: 'int freshName = 1;' },
  c: { statement: '(void)0;', declaration: 'int fresh_name = 1;' },
  python: { statement: 'pass', declaration: 'fresh_name = 1' },
};

const FORMS: Record<string, (text: string) => string> = {
  'as written': (text) => text,
  'with CRLF and a byte order mark': (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`,
};

describe.each(CASES)('$name', (expected) => {
  describe.each(Object.keys(FORMS))('%s', (form) => {
    const text = FORMS[form](expected.text);
    const lines = new Lines(text);
    const open = async () => (await loadLanguage(expected.language)).open(text);

    /** Undefined where no variable of this name is declared on the line. */
    async function renamed({ name, line }: { name: string; line: number }, newName = 'freshName') {
      using file = await open();
      const all = file.analysis
        .functions()
        .flatMap((fn) => file.analysis.variables(fn).map((variable) => ({ fn, variable })))
        .filter(({ variable }) => variable.name === name);
      const isOnLine = ({ start }: { start: number }) => lines.placeOf(start).line === line;
      // A C variable can be declared twice: in two #if branches, or in a K&R header.
      const found =
        all.find(({ variable }) => isOnLine(variable.declaration)) ??
        all.find(({ variable }) => variable.occurrences.some(isOnLine));
      return found && rename(file, found.fn, found.variable, newName);
    }

    test.each([...expected.safe, ...expected.care])('renames exactly $name of line $line', async (entry) => {
      const outcome = await renamed(entry);
      const places = outcome?.ok && outcome.edits.map(({ start }) => lines.placeOf(start));
      expect(places || outcome).toEqual(entry.occurrences.map(([line, column]) => ({ line, column })));
    });

    test.each(expected.refuse)('refuses $name of line $line: $reason', async (entry) => {
      expect(await renamed(entry)).toEqual({ ok: false, reason: expect.stringMatching(/\w/) });
    });

    test.each(expected.notLocal)('does not offer $name of line $line: $reason', async (entry) => {
      expect(await renamed(entry)).toBeUndefined();
    });

    test.each(expected.badNewNames)('refuses $name → $newName: $reason', async (entry) => {
      expect(await renamed(entry, entry.newName)).toEqual({ ok: false, reason: expect.stringMatching(/\w/) });
    });

    test.each(expected.noInsertBefore)('inserts no $applies before line $line: $reason', async ({ line, applies }) => {
      using file = await open();
      const { statement, declaration } = STATEMENTS[expected.language];
      for (const code of applies === 'statement' ? [statement, declaration] : [declaration]) {
        expect(insertBefore(file, lines.offsetOf({ line, column: 1 })!, code).ok).toBe(false);
      }
    });
  });
});
