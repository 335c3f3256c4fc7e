import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { languageOfPath } from '../../server/src/engine/languages/catalogue';
import type { Restructuring, SourceFunction } from '../../server/src/engine/languages/language';
import type { Language, SourceFile } from '../../server/src/engine/languages/source-file';
import { Random } from '../../server/src/engine/random';
import { applyEdits, type Outcome, type TextEdit } from '../../server/src/engine/syntax/edits';
import { confirmBindings } from '../../server/src/engine/transforms/confirm';
import { draftInsert } from '../../server/src/engine/transforms/insert';
import { draftRename } from '../../server/src/engine/transforms/rename';
import { PAPER_TRIGGERS } from '../../server/src/engine/transforms/triggers';
import { surroundingsOf } from '../../server/src/host/surroundings';

/** Rewrites whole projects through the engine, for a compiler to judge. */

export type Transform = 'rename' | 'insert' | Restructuring;

export class Tally {
  /** Edits made, and how many of them use a name that the file already had. */
  applied = 0;
  reusedNames = 0;
  refused = 0;
  /** Drafts that the language's rules let through, but that changed a binding. */
  unconfirmed = 0;
  variables = 0;
  renameable = 0;
}

export interface Options {
  seed?: number;
  /** Rounds of one edit a function, with names taken from the code, before the round that edits everything. */
  rounds?: number;
  /** Statements to insert, in which NAME stands for a name from the code. */
  templates?: string[];
}

const DECLARATIONS = { java: 'int NAME = 1;', c: 'int NAME = 1;', python: 'NAME = 1' };
/** Refusals allowed to a function in one round. */
const TRIES = 6;

/** Copies a folder, and transforms every function of the language in the copy. */
export function rewriteProject(
  language: Language,
  from: string,
  to: string,
  transform: Transform,
  options: Options = {},
) {
  cpSync(from, to, { recursive: true });
  const tally = new Tally();
  const names = readdirSync(from, { recursive: true, encoding: 'utf8' }).sort();
  for (const name of names.filter((name) => languageOfPath(name) === language.id)) {
    const path = join(from, name);
    writeFileSync(join(to, name), rewriteText(language, readFileSync(path, 'utf8'), path, transform, tally, options));
  }
  return tally;
}

/** Each round's edits lie in different functions, or use fresh names, so they can't upset each other. */
export function rewriteText(
  language: Language,
  text: string,
  path: string | undefined,
  transform: Transform,
  tally: Tally,
  { seed = 0, rounds = 3, templates = [DECLARATIONS[language.id]] }: Options = {},
): string {
  const random = new Random(seed, transform, text);
  let file = language.open(text, surroundingsOf(path));
  const commit = (drafts: TextEdit[][]) => {
    const before = file;
    file = before.edited(applyEdits(before.text, merged(drafts)));
    before[Symbol.dispose]();
    tally.applied += drafts.length;
  };
  try {
    if (transform !== 'rename' && transform !== 'insert') {
      for (let round = 0; round < rounds; round++) commit(restructurings(file, transform, random));
      return file.text;
    }
    const variables = variablesOf(file, file.analysis.functions());
    tally.variables += variables.length;
    tally.renameable += variables.filter(({ variable }) => !variable.refusal).length;
    for (let round = 0; round < rounds; round++) {
      const drafts = confirmed(file, hostileEdits(file, transform, templates, random, tally), tally);
      tally.reusedNames += drafts.length;
      commit(drafts);
    }
    const drafts = transform === 'rename' ? freshRenames(file, text) : triggerInsertions(file, random);
    tally.refused += drafts.filter(({ ok }) => !ok).length;
    commit(
      confirmed(
        file,
        drafts.flatMap((draft) => (draft.ok ? [draft.edits] : [])),
        tally,
      ),
    );
    return file.text;
  } finally {
    file[Symbol.dispose]();
  }
}

const wordsOf = (text: string) => [...new Set(text.match(/[A-Za-z_]\w*/g))];

const variablesOf = ({ analysis }: SourceFile, functions: SourceFunction[]) =>
  functions.flatMap((fn) => analysis.variables(fn).map((variable) => ({ fn, variable })));

const pointsOf = ({ analysis }: SourceFile, functions: SourceFunction[]) =>
  functions.flatMap((fn) => analysis.insertionPoints(fn).map((point) => ({ fn, point })));

/** Each outermost function, followed by those inside it. */
function families({ analysis }: SourceFile): SourceFunction[][] {
  const found: SourceFunction[][] = [];
  for (const fn of analysis.functions()) {
    if (fn.start < (found.at(-1)?.[0].end ?? 0)) found.at(-1)!.push(fn);
    else found.push([fn]);
  }
  return found;
}

/** One edit for each outermost function. Its name is mostly a word of that function, where a clash is likeliest. */
function hostileEdits(file: SourceFile, transform: Transform, templates: string[], random: Random, tally: Tally) {
  const fileWords = wordsOf(file.text);
  return families(file).flatMap((family) => {
    const ownWords = wordsOf(file.textOf(family[0]));
    const variables = variablesOf(file, family).filter(({ variable }) => !variable.refusal);
    const points = transform === 'insert' ? pointsOf(file, family) : [];
    if (ownWords.length === 0 || (transform === 'rename' ? variables : points).length === 0) return [];
    for (let tries = 0; tries < TRIES; tries++) {
      const names = [variables.map(({ variable }) => variable.name), ownWords, fileWords][random.pick([0, 0, 1, 1, 2])];
      const name = random.pick(names.length > 0 ? names : ownWords);
      let draft: Outcome;
      if (transform === 'rename') {
        const { fn, variable } = random.pick(variables);
        draft = draftRename(file, fn, variable, name);
      } else {
        const { fn, point } = random.pick(points);
        draft = draftInsert(file, fn, point, random.pick(templates).replaceAll('NAME', name));
      }
      if (!draft.ok) tally.refused++;
      else if (draft.edits.length > 0) return [draft.edits];
    }
    return [];
  });
}

/** Renames every variable that still has a name of its own, so most of the hostile names stay for the compiler. */
function freshRenames(file: SourceFile, original: string): Outcome[] {
  using before = file.language.open(original);
  const oldNames = variablesOf(before, before.analysis.functions()).map(({ variable }) => variable.name);
  return variablesOf(file, file.analysis.functions()).flatMap(({ fn, variable }, index) => {
    // Renaming a variable that a hostile name clashes with would mend the clash before the compiler saw it.
    const isContested = file.analysis.variables(fn).some((other) => other !== variable && other.name === variable.name);
    if (variable.refusal || isContested || variable.name !== oldNames[index]) return [];
    return draftRename(file, fn, variable, file.language.rules.joinName(['fresh', `name${index}`]));
  });
}

/** A statement at every point: a trigger or a dead print. Declared names are made unique. */
function triggerInsertions(file: SourceFile, random: Random): Outcome[] {
  const { statements, names } = PAPER_TRIGGERS[file.language.id];
  const choices = [...statements, file.language.rules.deadPrint('dead')];
  const declared = new RegExp(names.join('|'));
  return pointsOf(file, file.analysis.functions()).map(({ fn, point }, index) =>
    draftInsert(file, fn, point, random.pick(choices).replace(declared, `$&_${index}`)),
  );
}

/** As many rewrites as fit side by side. */
function restructurings({ analysis }: SourceFile, kind: Restructuring, random: Random): TextEdit[][] {
  const taken: { start: number; end: number; edits: TextEdit[] }[] = [];
  for (const { site, edits } of random.shuffled(analysis.functions().flatMap((fn) => analysis.rewrites(fn, kind)))) {
    const start = Math.min(site.start, ...edits.map(({ start }) => start));
    const end = Math.max(site.end, ...edits.map(({ end }) => end));
    if (taken.every((other) => other.end < start || end < other.start)) taken.push({ start, end, edits });
  }
  return taken.map(({ edits }) => edits);
}

/** Confirms the drafts together, and one by one only if that fails. */
function confirmed(file: SourceFile, drafts: TextEdit[][], tally: Tally): TextEdit[][] {
  if (confirmBindings(file, merged(drafts)).ok) return drafts;
  const kept = drafts.filter((edits) => confirmBindings(file, edits).ok);
  tally.unconfirmed += drafts.length - kept.length;
  return kept;
}

/** Several drafts can need the same edit, such as an `#include`, which is then made once. */
function merged(drafts: TextEdit[][]): TextEdit[] {
  const key = (edit: TextEdit) => `${edit.start} ${edit.end} ${edit.text}`;
  const seen = new Set<string>();
  return drafts.flatMap((edits) => {
    const own = edits.filter((edit) => !seen.has(key(edit)));
    for (const edit of own) seen.add(key(edit));
    return own;
  });
}
