import type { InsertionPoint, SourceFunction } from '../languages/language';
import type { SourceFile } from '../languages/source-file';
import { type Outcome, refuse, type TextEdit } from '../syntax/edits';
import { lineEndAt, lineStart } from '../syntax/lines';
import { confirmBindings } from './confirm';

/**
 * Inserts one statement, with the file's own indentation and line ends.
 *
 *     int total = 0;   →   int zoom_ratio;
 *                          int total = 0;
 */
export function insert(file: SourceFile, fn: SourceFunction, point: InsertionPoint, statement: string): Outcome {
  const draft = draftInsert(file, fn, point, statement);
  return draft.ok ? confirmBindings(file, draft.edits) : draft;
}

/** Applies the language's rules but doesn't re-parse: for trying many statements, and confirming only the ones kept. */
export function draftInsert(file: SourceFile, fn: SourceFunction, point: InsertionPoint, statement: string): Outcome {
  const needs = file.analysis.admit(fn, point, statement.trim());
  return needs.ok ? { ok: true, edits: [...needs.edits, layOut(file.text, point, statement.trim())] } : needs;
}

/** Inserts before the first token at or after `offset`. */
export function insertBefore(file: SourceFile, offset: number, statement: string): Outcome {
  const token = file.nextToken(offset);
  const functions = file.functionsAt(token);
  for (const fn of functions) {
    const point = file.analysis.insertionPoints(fn).find((point) => point.offset === token);
    if (point) return insert(file, fn, point, statement);
  }
  const [innermost] = functions;
  return refuse(innermost ? file.analysis.placeRefusal(innermost, token) : 'This line is not inside a function.');
}

function layOut(text: string, { offset, indentation }: InsertionPoint, statement: string): TextEdit {
  const start = lineStart(text, offset);
  const lineEnd = lineEndAt(text, offset);
  const lines = statement.split(/\r\n?|\n/);
  if (text.slice(start, offset).trim() === '') {
    return { start, end: start, text: lines.map((line) => indentation + line + lineEnd).join('') };
  }
  // A comment at the statement's end would swallow the rest of the line.
  const gap = statement.includes('//') ? lineEnd + indentation : ' ';
  // In C, a macro that brings its own semicolon can stand right before the place.
  const lead = /[\p{ID_Continue}$]/u.test(text[offset - 1]!) ? ' ' : '';
  return { start: offset, end: offset, text: lead + lines.join(lineEnd + indentation) + gap };
}
