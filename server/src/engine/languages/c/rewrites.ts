import type { Span } from '../../syntax/edits';
import type { Restructuring, Rewrite } from '../language';
import type { FunctionReadings } from './function-readings';
import type { Place } from './places';
import type { Reading, Statement } from './reader/reading';

/** C has no exceptions and no boolean type to invert, so it has two of the restructurings. */
export function rewrites(fn: FunctionReadings, places: Map<number, Place>, kind: Restructuring): Rewrite[] {
  const [view] = fn.views;
  // An edit would have to suit every branch of an #if, and keep the text that a macro makes a string of.
  if (!view || fn.directives.length > 0) return [];
  const { reading } = view;
  const spanOf = ({ from, to }: Statement): Span => ({
    start: reading.tokens[from]!.start,
    end: reading.tokens[to - 1]!.end,
  });
  const isWritten = (statement: Statement | undefined): statement is Statement => {
    const place = statement && !statement.unfinished ? places.get(spanOf(statement).start) : undefined;
    return place !== undefined && !place.refusal && !reading.tokens[statement!.from]!.origin;
  };
  const visit = ({ children }: Statement): Rewrite[] =>
    children.flatMap((child, at) => {
      const next = children[at + 1];
      let found: Rewrite | undefined;
      if (kind === 'loop-exchange' && isWritten(child)) found = exchangeLoop(reading, child, spanOf(child));
      if (kind === 'permute-statements' && isWritten(child) && isWritten(next) && commute(reading, child, next)) {
        found = swap(fn.text, spanOf(child), spanOf(next));
      }
      return [...(found ? [found] : []), ...visit(child)];
    });
  return visit(view.body);
}

/**
 *     while (n > 0) n--;   ↔   for (; n > 0;) n--;
 */
function exchangeLoop(reading: Reading, { kind, from, header }: Statement, site: Span): Rewrite | undefined {
  if (header === undefined || (kind !== 'while' && kind !== 'for')) return undefined;
  const closer = reading.partners[header]!;
  const [keyword, open, first, last, close] = [from, header, header + 1, closer - 1, closer].map(
    (index) => reading.tokens[index]!,
  );
  if (open!.origin || close!.origin || closer === header + 1) return undefined;
  const over = (start: Span, end: Span, text: string): Span & { text: string } => ({
    start: start.start,
    end: end.end,
    text,
  });
  if (kind === 'while') return { site, edits: [over(keyword!, open!, 'for (; '), over(close!, close!, ';)')] };
  const onlyTests = first!.text === ';' && last!.text === ';' && closer > header + 3 && !first!.origin && !last!.origin;
  return onlyTests ? { site, edits: [over(keyword!, first!, 'while ('), over(last!, close!, ')')] } : undefined;
}

/** Two declarations whose values are literals, and of which neither names what the other declares. */
function commute(reading: Reading, ...pair: [Statement, Statement]): boolean {
  const isPlain = ({ kind, from, to }: Statement): boolean =>
    kind === 'declaration' &&
    reading.tokens.slice(from, to).every(({ origin, text }) => !origin && !/^[({]$|^(\+\+|--|typedef)$/.test(text)) &&
    reading.split(',', from, to).every(([start, end]) => {
      const value = Math.min(reading.find('=', start, end), reading.find('[', start, end));
      return reading.tokens.slice(value, end).every(({ kind }) => kind !== 'word');
    });
  const mentions = (user: Statement, owner: Statement): boolean => {
    const words = new Set(reading.texts(user.from, user.to));
    const targets = reading.targets.slice(owner.from, owner.to);
    return targets.some(
      (it, at) => typeof it === 'object' && it.token === reading.tokens[owner.from + at] && words.has(it.token.text),
    );
  };
  return pair.every(isPlain) && !mentions(pair[0], pair[1]) && !mentions(pair[1], pair[0]);
}

function swap(text: string, first: Span, second: Span): Rewrite {
  const edits = [
    { ...first, text: text.slice(second.start, second.end) },
    { ...second, text: text.slice(first.start, first.end) },
  ];
  return { site: { start: first.start, end: second.end }, edits };
}
