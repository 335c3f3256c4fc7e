import type { FunctionSubject } from '../attacks/function-subject';
import { NOUNS } from '../attacks/names';
import type { Span, TextEdit } from '../syntax/edits';
import { lineStart } from '../syntax/lines';
import type { Trigger } from './carriers';
import { isDeadCode } from './dead-code';

/** A statement or a variable of a function, which can be hidden from a model. */
export interface Part extends Trigger {
  span: Span;
  hiding: TextEdit[];
  /** A statement that does something can't be a trigger, which must leave the program as it was. */
  idle: boolean;
  /** Edits that get rid of it and keep the program's meaning, if there are any. */
  removal(): TextEdit[] | undefined;
}

/** `unknown` is a name that the model has never met. */
export function partsOf(subject: FunctionSubject, unknown: string): Part[] {
  const { file, fn, variables, points } = subject;
  const names = variables.map((variable): Part => {
    const hiding = subject.mentionsOf(variable).map(({ start, end }) => ({ start, end, text: unknown }));
    const removal = (): TextEdit[] | undefined => {
      const renames = NOUNS.flatMap((noun) => subject.slotOf(variable).fill(noun) ?? []);
      return renames.find((rename) => subject.confirms(rename))?.edits;
    };
    return { kind: 'name', text: variable.name, span: variable.declaration, hiding, idle: true, removal };
  });
  const statements = points.flatMap(({ offset }): Part | [] => {
    const text = statementAt(file.text.slice(offset, Math.min(fn.end, offset + 400)));
    if (!text) return [];
    const span = { start: offset, end: offset + text.length };
    const isUnused = (name: string): boolean =>
      variables.some(
        (it) =>
          it.name === name &&
          !it.refusal &&
          it.occurrences.length === 1 &&
          it.declaration.start >= offset &&
          it.declaration.end <= span.end,
      );
    const idle = isDeadCode(text, isUnused) && !/^\s*else\b/.test(file.text.slice(span.end, span.end + 200));
    const removal = (): TextEdit[] | undefined => (idle ? [deletion(subject, span)] : undefined);
    return { kind: 'statement', text, span, hiding: [{ ...span, text: '' }], idle, removal };
  });
  return [...statements, ...names];
}

/** The statement that a text starts with, or its first line if it has more. */
function statementAt(text: string): string {
  const line = /^[^\r\n]*/.exec(text)![0];
  let depth = 0;
  for (const { 0: token, index } of line.matchAll(/"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[;(){}]/g)) {
    depth += '({'.includes(token) ? 1 : ')}'.includes(token) ? -1 : 0;
    if (depth < 0) return line.slice(0, index).trimEnd();
    if (depth === 0 && ';}'.includes(token)) return line.slice(0, index + 1);
  }
  return line.trimEnd();
}

/** Takes the statement's line with it where it has one to itself. */
function deletion({ file }: FunctionSubject, { start, end }: Span): TextEdit {
  const { text, language } = file;
  // A block in Python, and a label in C, must be followed by something.
  if (language.id === 'python') return { start, end, text: 'pass' };
  const opensBlockItem = /[;{}]\s*$/.test(text.slice(Math.max(0, start - 400), start));
  if (language.id === 'c' && !opensBlockItem) return { start, end, text: ';' };
  const [head, tail] = [lineStart(text, start), /^[ \t]*(\r\n?|\n)/.exec(text.slice(end, end + 400))];
  const alone = tail && text.slice(head, start).trim() === '';
  return alone ? { start: head, end: end + tail[0].length, text: '' } : { start, end, text: '' };
}
