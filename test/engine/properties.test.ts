import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { LANGUAGE_IDS } from '../../server/src/engine/languages/language';
import type { SourceFile } from '../../server/src/engine/languages/source-file';
import { featuresOf } from '../../server/src/engine/models/features';
import { applyEdits, offsetMapper } from '../../server/src/engine/syntax/edits';
import { draftInsert } from '../../server/src/engine/transforms/insert';
import { draftRename, renameAt } from '../../server/src/engine/transforms/rename';
import { loadLanguage } from '../../server/src/host/languages';
import { CASES } from '../support/cases';

const RUNS = { seed: 7, numRuns: 300 };
const DECLARATIONS = { java: 'int NAME = 1;', c: 'int NAME = 1;', python: 'NAME = 1' };

const variablesOf = ({ analysis }: SourceFile) =>
  analysis.functions().flatMap((fn) => analysis.variables(fn).map((variable) => ({ fn, variable })));

/** Where each variable is mentioned. */
const bindingsOf = (file: SourceFile) =>
  variablesOf(file).map(({ variable }) => variable.occurrences.map(({ start }) => start));

test.each(['java', 'python'] as const)("a %s function's paths are the same alone as within its file", async (id) => {
  const language = await loadLanguage(id);
  const input = { kind: 'paths', contexts: 200 } as const;
  let shared = 0;
  for (const { text } of CASES.filter((it) => it.language === id)) {
    using file = language.open(text);
    for (const span of file.analysis.functions()) {
      const alone = featuresOf(file.textOf(span), 'names', input, language);
      const within = featuresOf(file.textOf(span), 'names', input, language, { file, span });
      expect({ ...within, identifiers: undefined }).toEqual({ ...alone, identifiers: undefined });
      if (file.outline(span)) shared++;
    }
  }
  expect(shared).toBeGreaterThan(5);
});

// The drafts skip the engine's own check of bindings, so these test the language's rules alone.
describe.each(LANGUAGE_IDS)('%s', (id) => {
  /** A case file, a number to pick a place with, and a name: as often as not, one that the file already uses. */
  const trials = fc.constantFrom(...CASES.filter(({ language }) => language === id)).chain(({ text }) =>
    fc.record({
      text: fc.constant(text),
      pick: fc.noBias(fc.nat()),
      name: fc.oneof(fc.constantFrom(...text.match(/[A-Za-z_]\w*/g)!), fc.stringMatching(/^[a-z][a-zA-Z0-9_]{0,9}$/)),
    }),
  );

  test('a rename changes no binding, and renaming back restores the text', async () => {
    const language = await loadLanguage(id);
    const property = fc.property(trials, ({ text, pick, name }) => {
      using file = language.open(text);
      const variables = variablesOf(file);
      const { fn, variable } = variables[pick % variables.length];
      const draft = draftRename(file, fn, variable, name);
      fc.pre(draft.ok);
      const moved = offsetMapper(draft.edits);
      using after = language.open(applyEdits(text, draft.edits));
      expect(bindingsOf(after)).toEqual(bindingsOf(file).map((starts) => starts.map(moved)));

      // A name that only shadowed something may be refused as a new name, and an escape comes back spelled plainly.
      const back = renameAt(after, moved(variable.declaration.start), variable.name);
      fc.pre(back.ok && variable.occurrences.every((span) => file.textOf(span) === variable.name));
      expect(applyEdits(after.text, back.edits)).toBe(text);
    });
    fc.assert(property, RUNS);
  });

  test('an inserted declaration changes no binding', async () => {
    const language = await loadLanguage(id);
    const property = fc.property(trials, ({ text, pick, name }) => {
      using file = language.open(text);
      const { analysis } = file;
      const places = analysis.functions().flatMap((fn) => analysis.insertionPoints(fn).map((point) => ({ fn, point })));
      const { fn, point } = places[pick % places.length];
      const draft = draftInsert(file, fn, point, DECLARATIONS[id].replace('NAME', name));
      fc.pre(draft.ok);
      using after = language.open(applyEdits(text, draft.edits));
      const expected = bindingsOf(file).map((starts) => starts.map(offsetMapper(draft.edits)));
      const old = new Set(expected.flat());
      expect(bindingsOf(after).filter((starts) => starts.some((start) => old.has(start)))).toEqual(expected);
    });
    fc.assert(property, RUNS);
  });
});
