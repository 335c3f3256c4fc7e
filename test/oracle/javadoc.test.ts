import { join } from 'node:path';
import { expect, test } from 'vitest';
import { applyEdits } from '../../server/src/engine/syntax/edits';
import { NEUTRAL_WORDS } from '../../server/src/engine/transforms/neutral-words';
import { rewrite } from '../../server/src/engine/transforms/rewrite';
import { loadLanguage } from '../../server/src/host/languages';
import { folderWith } from '../support/cli';
import { javac } from '../support/javac';

const SOURCE = `public abstract class Shelf<T> {
  /**
   * Makes one of {@code width}.
   * @param width how wide
   * @param größe how large
   */
  public Shelf(int width, int größe) {}

  /**
   * @param <U> a type
   * @param\titem\twhat to add
   * @param
   *     rest the others
   */
  // A remark.
  @SafeVarargs
  public final <U> void add(U item, U... rest) {
    new Object() {
      /** @param item hides the outer one */
      void inner(int item) {}
    };
  }

  /** @param index belongs to nothing */
  /** @param place where */
  public int at(int place) { return place; }
}`;

function doclint(text: string): string[] {
  return javac(folderWith({ 'Shelf.java': text }), join(folderWith(), 'classes'), ['-Xdoclint:reference']);
}

test.each(['\n', '\r\n'])('javac finds no stale @param after renames, with line ends of %j', async (lineEnd) => {
  using file = (await loadLanguage('java')).open(SOURCE.replaceAll('\n', lineEnd));
  const naming = { strategy: 'single', words: NEUTRAL_WORDS } as const;
  const { edits, changes } = rewrite(file, { transform: 'rename', seed: 1, naming, all: true });
  expect(changes).toBe(6);
  expect(doclint(applyEdits(file.text, edits))).toEqual([]);

  // The control: without the edits to comments, javac does object.
  const { analysis } = file;
  const mentions = analysis.functions().flatMap((fn) => analysis.variables(fn).flatMap((it) => it.occurrences));
  const inCode = edits.filter((edit) => mentions.some(({ start }) => start === edit.start));
  expect(doclint(applyEdits(file.text, inCode)).join()).toContain('@param name not found');
});
