import { type Outcome, refuse } from '../../syntax/edits';
import { lineEndAt } from '../../syntax/lines';
import type { Outline, PlacedDirective } from './outline';
import { encloses } from './preprocessor/directives';
import type { FileFacts } from './preprocessor/file-facts';
import { HEADERS_TO_BRING } from './standard-names';
import { tokenize } from './tokens';

/** Macros that must be defined before the first standard header (POSIX 2.2.1), or before <assert.h>. */
const FEATURE_MACRO = /^(?:_\w+_SOURCE\w*|_\w+_BITS|__STDC_WANT\w+|_REENTRANT|_CRT_\w+|NDEBUG)$/;

const setsFeature = ({ kind, subject }: PlacedDirective): boolean => kind === 'define' && FEATURE_MACRO.test(subject);

/** The `#include`, if any, that makes a name usable in the function that follows so many directives. */
export function includeFor(name: string, text: string, outline: Outline, facts: FileFacts, position: number): Outcome {
  const wanted = HEADERS_TO_BRING.find(({ serves }) => serves.has(name));
  if (!wanted) return { ok: true, edits: [] };
  const { header, takes } = wanted;
  const included = facts.included.get(header) ?? [];
  const defined = (facts.definitions.get(name) ?? []).filter(({ to }) => position <= to);
  if ([...included, ...defined].some((arrival) => facts.hasArrived(arrival, position))) return { ok: true, edits: [] };

  for (const taken of takes) {
    if (facts.kindOf(taken) || facts.definitions.has(taken)) {
      return refuse(`${name} needs <${header}>, which would clash with this program's own ${taken}.`);
    }
  }
  const { directives } = outline.scope;
  const before = directives.slice(0, position);
  const branch = before.at(-1)?.branch;
  const anchor = before.findLastIndex((directive) => directive.kind === 'include' || setsFeature(directive));
  const isFirst = !before.some((directive) => directive.kind === 'include' && encloses(directive.branch, branch));
  const configures = (directive: PlacedDirective): boolean =>
    directive.kind === 'include' && !directive.text.includes('<');
  if (directives.slice(position).some((directive) => setsFeature(directive) || (isFirst && configures(directive)))) {
    return refuse(`${name} needs <${header}>, which would come before macros that configure the standard headers.`);
  }

  const line = `#include <${header}>`;
  if (anchor < 0) {
    const start = text.startsWith('\uFEFF') ? 1 : 0;
    return { ok: true, edits: [{ start, end: start, text: line + lineEndAt(text, start) }] };
  }
  const number = before.findIndex(
    (directive, at) => at >= anchor && directive.free && encloses(directive.branch, branch),
  );
  if (number < 0) return refuse(`${name} needs <${header}>, and there is no safe place to include it.`);
  // After the comments that end the directive's line.
  const rest = /(?:[ \t]|\/\*[^]*?\*\/|\/\/(?:\\\r?\n|[^\r\n])*)*/y;
  rest.lastIndex = outline.directiveStarts[number]! + directives[number]!.text.length;
  rest.test(text);
  const start = rest.lastIndex;
  return { ok: true, edits: [{ start, end: start, text: lineEndAt(text, start) + line }] };
}

/** Words in a directive count, since a macro may use them; those in comments and strings don't. */
export function usesOf(line: string, text: string): Record<string, number> {
  const brought = HEADERS_TO_BRING.find(({ header }) => line.includes(`<${header}>`))?.takes;
  const uses: Record<string, number> = {};
  for (const { kind, text: token } of tokenize(text)) {
    const words = kind === 'word' ? [token] : kind === 'directive' ? (token.match(/\w+/g) ?? []) : [];
    for (const word of words) if (brought?.has(word)) uses[word] = (uses[word] ?? 0) + 1;
  }
  return uses;
}
